fn main() -> std::process::ExitCode {
    cudashim::main(Some(cudashim::Role::Cxx))
}
