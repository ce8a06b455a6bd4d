fn main() -> std::process::ExitCode {
    cudashim::main(None)
}
