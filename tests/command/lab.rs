//! A scratch folder to run the command in.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::Value;

use crate::decode::{self, Picture};
use crate::model::{Cells, cells_in};

pub const LIFEREEL: &str = env!("CARGO_BIN_EXE_lifereel");

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

pub fn number(value: &Value) -> i64 {
    value.as_i64().unwrap_or_else(|| panic!("{value} is not a whole number"))
}

pub struct Lab(tempfile::TempDir);

impl Lab {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The names in a folder, hidden ones too.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
            .collect();
        names.sort();
        names
    }

    /// `arguments` are split as a shell would split them.
    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.program(LIFEREEL, arguments)
    }

    /// A shell script that finds this build as `lifereel`.
    #[cfg(unix)]
    pub fn shell(&self, script: impl AsRef<std::ffi::OsStr>) -> Output {
        let path = format!(
            "{}:{}",
            Path::new(LIFEREEL).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        self.program("sh", "-ec").arg(script).env("PATH", path).output().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "lifereel {arguments}: {}", stderr(&output));
        output
    }

    /// What a successful run says on standard error.
    pub fn say(&self, arguments: &str) -> String {
        stderr(&self.run(arguments))
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_slice(&self.run(&format!("{arguments} --json")).stdout).unwrap()
    }

    pub fn dry(&self, arguments: &str) -> Value {
        self.json(&format!("{arguments} --dry-run"))
    }

    /// The report and the decoded frames of a GIF.
    pub fn gif(&self, arguments: &str) -> (Value, Vec<Picture>) {
        let report = self.json(&format!("{arguments} -o clip.gif"));
        (report, decode::gif(&self.read("clip.gif")).0)
    }

    pub fn png(&self, arguments: &str) -> Picture {
        self.run(&format!("{arguments} -o still.png"));
        decode::png(&self.read("still.png"))
    }

    /// The live cells in view in each frame, measured from the top-left of the seed as written.
    pub fn cells(&self, arguments: &str) -> (Value, Vec<Cells>) {
        let (report, frames) = self.gif(&format!("{arguments} --cell 1"));
        let corner = (number(&report["view"]["x"]), number(&report["view"]["y"]));
        (report, frames.iter().map(|frame| cells_in(frame, corner)).collect())
    }

    /// The cells that a file with this content is read as.
    pub fn seed(&self, content: impl AsRef<[u8]>) -> Cells {
        self.write("seed", content);
        self.cells("seed -n 0").1.remove(0)
    }

    pub fn refuses(&self, arguments: &str, status: i32, cause: &str) {
        assert_failure(&self.command(arguments).output().unwrap(), status, cause, arguments);
    }

    pub fn refuses_seed(&self, content: impl AsRef<[u8]>, cause: &str) {
        self.write("bad.txt", content);
        self.refuses("bad.txt -n 0", 1, cause);
        self.refuses("bad.txt -n 0", 1, "bad.txt: ");
    }
}

pub fn assert_failure(output: &Output, status: i32, cause: &str, what: &str) {
    let message = stderr(output);
    assert_eq!(output.status.code(), Some(status), "{what}: {message}");
    assert!(message.contains(cause), "{what}: expected '{cause}' in: {message}");
}
