//! A folder in which the real binary plays games and writes pages.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Studio(TempDir);

impl Studio {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn run(&self, arguments: &str) -> (bool, String) {
        let output = Command::new(env!("CARGO_BIN_EXE_turncoat"))
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        (output.status.success(), said)
    }

    /// The records of a match, in order. The budget is one that no busy machine overruns.
    pub fn play(&self, arguments: &str) -> Vec<Value> {
        let (succeeded, said) =
            self.run(&format!("play {arguments} --seed 1 --budget-ms 20000 --out played.jsonl"));
        assert!(succeeded, "{said}");
        let path = self.0.path().join("played.jsonl");
        let lines = fs::read_to_string(&path).unwrap();
        fs::remove_file(path).unwrap();
        let mut records: Vec<Value> = lines.lines().map(|it| it.parse().unwrap()).collect();
        records.sort_by_key(|record| record["index"].as_u64());
        records
    }

    /// What `command` prints about `records`.
    pub fn print(&self, command: &str, records: &[Value]) -> String {
        let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
        fs::write(self.0.path().join("games.jsonl"), lines).unwrap();
        self.run(&format!("{command} games.jsonl")).1
    }

    /// The page that `command` makes of `records`.
    pub fn page(&self, command: &str, records: &[Value]) -> PathBuf {
        let path = self.0.path().join("page.html");
        let _ = fs::remove_file(&path);
        let said = self.print(&format!("{command} --html page.html"), records);
        assert!(path.exists(), "{said}");
        path
    }
}
