//! Response and options files, and the grammars behind them.
#![no_main]

use cudashim::command::{Command, Compiler, Driver, response};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    response::split_variable(text).for_each(drop);
    for name in ["gcc", "clang", "nvcc"] {
        let compiler = Compiler::named(name);
        let split =
            |text: &[u8], driver| -> Vec<_> { response::split_file(text, driver).map(|word| word.value).collect() };
        let words = split(text, compiler.driver);
        if compiler.driver == Driver::Gcc {
            assert_eq!(split(&response::join(&words), Driver::Gcc), words);
        }
        let mut command = Command::parse(compiler, words.clone());
        let _ = (command.sources(), command.defined("A"), command.dependency_file(), command.values("-I"));
        assert!(!command.rewrite_host(|_| None));
        assert_eq!(command.spell(|_| unreachable!()).unwrap().words, words);
    }
});
