//! Settings and the config file.

use std::process::Command;

use testkit::{Project, Runs, repository};

use crate::{LOST_INCLUDE, SITE_RULE, UNTIL_MENDED, with_site_rule};

testkit::tests! {
    an_unknown_rule_is_an_error_that_suggests_the_nearest: [],
    deny_wins_and_deny_all_is_the_bare_compiler: ["gcc-12"],
    bad_values_name_their_setting: [],
    the_environment_wins_over_the_config_file: [],
    config_errors_name_the_file_line_and_key: [],
    a_config_reads_the_same_however_it_was_saved: [],
    a_config_in_the_source_tree_is_not_read: [],
    site_rules_hint_and_add_headers: ["gcc-12"],
    a_broken_site_pattern_is_reported_at_the_first_failure: [],
    what_a_site_pattern_matches_never_becomes_a_flag: [],
    verbose_shows_each_attempt_and_why: [],
    the_rule_reference_is_fresh: [],
    the_manual_covers_every_setting: [],
}

fn fake(project: &Project) -> Command {
    let mut command = project.cudashim();
    command.args(["./gcc", "-c", "a.c"]);
    command
}

fn configured(text: impl AsRef<[u8]>) -> (Project, Command) {
    let project = with_site_rule(UNTIL_MENDED);
    let mut command = fake(&project);
    command.env("CUDASHIM_CONFIG", project.write("my.toml", text));
    (project, command)
}

fn an_unknown_rule_is_an_error_that_suggests_the_nearest() {
    let project = with_site_rule("true");
    fake(&project)
        .env("CUDASHIM_DENY", "mising-includes")
        .fails()
        .says("CUDASHIM_DENY")
        .says("did you mean `missing-include`");
    project.cudashim().args(["rules", "toolkit-warning"]).fails().says("did you mean `toolkit-warnings`");
}

fn deny_wins_and_deny_all_is_the_bare_compiler() {
    let project = Project::with(&[("a.cpp", LOST_INCLUDE)]);
    let bare = project.command("g++").args(["-c", "a.cpp"]).fails();
    for denied in ["all", " Missing-Include, toolkit-warnings "] {
        assert_eq!(
            project
                .cudashim()
                .env("CUDASHIM_ALLOW", "all")
                .env("CUDASHIM_DENY", denied)
                .args(["g++", "-c", "a.cpp"])
                .run(),
            bare
        );
    }
}

fn bad_values_name_their_setting() {
    let project = with_site_rule("true");
    for (name, value) in [
        ("ARCHS", "80;$(x)"),
        ("VERBOSE", "maybe"),
        ("TOOLKIT", "/nonexistent"),
        ("CONFIG", "/nonexistent"),
        ("LAUNCHER", "no-such-cache"),
    ] {
        fake(&project).env(format!("CUDASHIM_{name}"), value).fails().says(&format!("CUDASHIM_{name}"));
    }
}

fn the_environment_wins_over_the_config_file() {
    let (_project, mut command) = configured(format!("deny = ['all']\n{SITE_RULE}"));
    command.fails();
    command.env("CUDASHIM_DENY", "missing-include").passes();
}

fn config_errors_name_the_file_line_and_key() {
    for (text, complaint) in [
        ("\nalow = 'all'", "my.toml:2: alow: no such key; did you mean `allow`?"),
        ("\n\nallow = all", "my.toml:3: allow:"),
        ("deny = ['no-rule']", "my.toml:1: deny: no rule is named"),
        ("log = [1]", "my.toml:1: log: expected text"),
        ("version = 2", "my.toml:1: version: format 2"),
        ("[pin]\nfile = 'a.c'", "my.toml:1: pin: write each as [[pin]]"),
        (
            "\n[[pin]]\nfile = \"b.c\"\nrule = 'missing-include'\n[[pin]]\nfile = \"a.c\"\nrule = 'x'",
            "my.toml:7: rule: no rule",
        ),
        ("[[rule]]\nid = 'mine'\nhint = 'x'", "my.toml:1: match: missing"),
    ] {
        assert_eq!(configured(text).1.fails().says(complaint).status.code(), Some(2));
    }
}

fn a_config_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{SITE_RULE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shouted = SITE_RULE.replace("[[rule]]", "  [[ Rule ]]").replace("match", "MATCH");
    for text in [format!("\u{feff}{}", SITE_RULE.replace('\n', "\r\n")).into_bytes(), utf16, shouted.into_bytes()] {
        configured(text).1.passes().says("[needs-flag]");
    }
}

fn a_config_in_the_source_tree_is_not_read() {
    let project = Project::with(&[
        ("cudashim.toml", SITE_RULE),
        (".cudashim.toml", SITE_RULE),
        ("cudashim/config.toml", SITE_RULE),
    ]);
    project.script("gcc", UNTIL_MENDED);
    fake(&project).env("XDG_CONFIG_HOME", ".").fails();
}

fn site_rules_hint_and_add_headers() {
    let rules = "[[rule]]\nid = 'old-mpi'\nmatch = 'site_mpi_\\w+'\nhint = 'module load mpi'\n\n[[rule]]\nid = 'compat'\nmatch = 'site_type'\nheader = 'compat.h'\n";
    let project = Project::with(&[
        ("etc/my.toml", rules),
        ("etc/compat.h", "typedef int site_type;\n"),
        ("a.c", "site_type one;\n"),
        ("b.c", "int one = site_mpi_size;\n"),
    ]);
    let wrapped = |file| project.cudashim().env("CUDASHIM_CONFIG", "etc/my.toml").args(["gcc", "-c", file]).run();
    assert!(wrapped("a.c").says("repaired a.c [compat]").status.success());
    wrapped("b.c").says("hint[old-mpi]").says("module load mpi");
}

fn a_broken_site_pattern_is_reported_at_the_first_failure() {
    configured(SITE_RULE.replace("wants a flag", "(wants")).1.fails().says("wants a flag").says("my.toml:3: match:");
}

fn what_a_site_pattern_matches_never_becomes_a_flag() {
    let (project, mut command) =
        configured("[[rule]]\nid = 'greedy'\nmatch = '(wants) a flag'\nflags = ['-DMENDED$1']\n");
    project.script("gcc", &format!("{}; {UNTIL_MENDED}", crate::RECORDER));
    command.passes();
    assert_eq!(project.text("args"), "-c\0a.c\0-DMENDED$1\0");
}

fn verbose_shows_each_attempt_and_why() {
    let project = with_site_rule(UNTIL_MENDED);
    let run = fake(&project).env("CUDASHIM_VERBOSE", "1").passes();
    run.says("running ./gcc -c a.c\n")
        .says("with [needs-flag]: added -DMENDED")
        .says("running ./gcc -c a.c -DMENDED\n");
}

fn the_rule_reference_is_fresh() {
    let generated = Project::default().cudashim().args(["rules", "--markdown"]).passes().stdout;
    let stored = std::fs::read_to_string(repository().join("docs/rules.md")).unwrap();
    assert!(generated == stored, "run: cargo run -- rules --markdown > docs/rules.md");
}

fn the_manual_covers_every_setting() {
    let project = Project::default();
    let man_page = project.cudashim().arg("man").passes().says("CUDASHIM REPORT").stdout;
    let docs = std::fs::read_to_string(repository().join("docs/settings.md")).unwrap();
    for variable in cudashim::settings::KEYS.map(cudashim::settings::variable) {
        assert!(man_page.contains(&variable) && docs.contains(&variable), "{variable}");
    }
    project.cudashim().args(["completions", "bash"]).passes().says("--patch");
}
