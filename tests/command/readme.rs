//! The README's commands and its Rust snippet.

use crate::{root, run};

fn readme() -> String {
    std::fs::read_to_string(root().join("README.md")).unwrap()
}

#[test]
fn the_commands_that_answer_run() {
    let text = readme().replace("\\\n", "");
    let commands: Vec<&str> = text
        .lines()
        .filter_map(|line| line.strip_prefix("cargo run --release -- ").or(line.strip_prefix("relata ")))
        .collect();
    assert!(commands.len() >= 2);
    for command in commands {
        assert!(!run(&command.split_whitespace().collect::<Vec<_>>(), "").succeeded().stdout.is_empty(), "{command}");
    }
}

#[test]
fn the_rust_snippet_is_the_doc_test() {
    let (text, library) = (readme(), std::fs::read_to_string(root().join("crates/relata/src/lib.rs")).unwrap());
    let snippet = text.split("```rust\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(snippet.lines().all(|line| library.contains(format!("//! {line}").trim_end())), "{snippet}");
}
