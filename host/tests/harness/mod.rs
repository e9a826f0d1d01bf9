//! Runs the real binary in a folder of its own.

#![allow(dead_code, unused_imports, reason = "each test binary uses a part of this")]

mod load;
mod plugins;
mod running;
mod shell;
mod warm;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub use load::BusyLoops;
pub use plugins::{fickle, flavour, library, workspace};
pub use running::Running;
use serde_json::Value;
pub use shell::{code_blocks, target};

pub const TURNCOAT: &str = env!("CARGO_BIN_EXE_turncoat");
/// Flags for a game in which no bot should be late, however busy the machine.
pub const CALM: &str = "--budget-ms 60000 --setup-ms 60000";
/// How long any event may take on a machine that is busy compiling.
pub const PATIENCE: Duration = Duration::from_secs(600);

/// A working folder, with its own cache and temporary folder beside it.
pub struct Sandbox {
    root: tempfile::TempDir,
    /// What every command has in its environment.
    variables: Vec<(&'static str, OsString)>,
}

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        for folder in ["work", "tmp"] {
            std::fs::create_dir(root.path().join(folder)).unwrap();
        }
        let variables = [("XDG_CACHE_HOME", "cache"), ("TMPDIR", "tmp")]
            .map(|(name, folder)| (name, root.path().join(folder).into()));
        Self { root, variables: variables.into() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn temporary(&self) -> PathBuf {
        self.root.path().join("tmp")
    }

    /// Writes a file in place, as `cp` does.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Writes a file as careful editors do: beside it, and then by a rename.
    pub fn save(&self, name: &str, content: impl AsRef<[u8]>) {
        self.write(".saving", content);
        std::fs::rename(self.path(".saving"), self.path(name)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = outside_cargo(program);
        command.current_dir(self.path("")).stdin(Stdio::null()).env_remove("TURNCOAT_TOKEN");
        command.envs(self.variables.iter().cloned());
        command
    }

    /// `turncoat`, with arguments split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(TURNCOAT);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        Running::new(&mut self.command(arguments)).finish()
    }

    pub fn spawn(&self, arguments: &str) -> Running {
        Running::new(&mut self.command(arguments))
    }

    /// Runs a shell script that must succeed, with the binary as `$TURNCOAT`.
    pub fn shell(&self, script: &str) -> Finished {
        Running::new(self.program("bash").args(["-ec", script]).env("TURNCOAT", TURNCOAT))
            .finish()
            .ok()
    }

    /// The records of a match that must be played, by index.
    pub fn records(&self, arguments: &str) -> Vec<Value> {
        self.run(&format!("{arguments} --json")).ok().records()
    }

    pub fn record(&self, arguments: &str) -> Value {
        self.records(&format!("{arguments} --games 1")).remove(0)
    }
}

impl Finished {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts the exit status, and that standard error has each of `phrases`.
    #[track_caller]
    pub fn fails(self, status: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        assert_has(&self.stderr, phrases);
        self
    }

    pub fn records(&self) -> Vec<Value> {
        parse_records(&self.stdout)
    }
}

/// A command without the variables in which cargo describes this package. Ring's build script
/// watches them, so a cargo that inherited them would compile it again, and the host with it.
fn outside_cargo(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        let starts = |prefix: &str| name.as_encoded_bytes().starts_with(prefix.as_bytes());
        if starts("CARGO_PKG_") || starts("CARGO_MANIFEST_") || name == "OUT_DIR" {
            command.env_remove(name);
        }
    }
    command
}

pub fn parse_records(text: &str) -> Vec<Value> {
    let mut records: Vec<Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    records.sort_by_key(|record| record["index"].as_u64());
    records
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}

/// A record's events of one kind, or with `"fault"` of all four, as turn and text.
pub fn events(record: &Value, kind: &str) -> Vec<(u64, String)> {
    let is_wanted = |event: &&Value| {
        event["kind"] == kind
            || kind == "fault" && event["kind"] != "log" && event["kind"] != "reload"
    };
    let events = record["events"].as_array().unwrap().iter().filter(is_wanted);
    events
        .map(|event| (event["turn"].as_u64().unwrap(), event["text"].as_str().unwrap().to_owned()))
        .collect()
}

/// One Khiva seat's letters, turn after turn.
pub fn letters(record: &Value, seat: usize) -> String {
    record["actions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|turn| &turn.as_str().unwrap()[seat..=seat])
        .collect()
}

/// One text field of each of a record's seats.
pub fn seats(record: &Value, field: &str) -> Vec<String> {
    let seats = record["seats"].as_array().unwrap();
    seats.iter().map(|seat| seat[field].as_str().unwrap().to_owned()).collect()
}

/// A record or a report without what depends on the clock.
pub fn untimed(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|name, _| !name.ends_with("think_us"));
            fields.values_mut().for_each(|field| *field = untimed(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = untimed(item.take())),
        _ => {}
    }
    value
}

/// Waits for something that sends no event of its own.
#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE / 5, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Whether the tests are being run on the portable back end.
pub fn is_portable() -> bool {
    std::env::var_os("TURNCOAT_PLATFORM").is_some_and(|name| name == "posix")
}

pub fn is_alive(pid: &str) -> bool {
    let stat =
        std::fs::read_to_string(Path::new("/proc").join(pid).join("stat")).unwrap_or_default();
    stat.rsplit_once(") ").is_some_and(|(_, rest)| !rest.starts_with(['Z', 'X']))
}
