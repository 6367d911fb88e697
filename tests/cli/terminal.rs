//! What differs on a terminal: colour, and the progress bar.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};

use crate::support::{Outcome, Project, VALID, faulty};

const PATIENCE_MILLIS: i32 = 60_000;

/// Starts the command with its output on a new terminal, and returns the end that shows it.
fn spawn_on_terminal(mut command: Command) -> (Child, File) {
    let (mut screen, mut device) = (0, 0);
    // SAFETY: the two outputs point to live integers, and the other arguments may be null.
    assert_eq!(unsafe { libc::openpty(&mut screen, &mut device, null_mut(), null(), null()) }, 0);
    // SAFETY: both descriptors have just been opened, and nothing else owns them.
    let (screen, device) = unsafe { (File::from_raw_fd(screen), File::from_raw_fd(device)) };
    command.env("TERM", "xterm").stdout(device.try_clone().unwrap()).stderr(device);
    (command.spawn().unwrap(), screen)
}

fn read_until(screen: &mut File, words: &str) -> String {
    let mut shown = Vec::new();
    while !shown.ends_with(words.as_bytes()) {
        let mut readable = libc::pollfd { fd: screen.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: the pointer is to one live `pollfd`.
        assert_eq!(unsafe { libc::poll(&mut readable, 1, PATIENCE_MILLIS) }, 1, "`{words}` never appeared");
        let mut byte = [0];
        screen.read_exact(&mut byte).unwrap();
        shown.extend(byte);
    }
    String::from_utf8(shown).unwrap()
}

#[test]
fn colour_is_for_terminals_unless_the_environment_says_otherwise() {
    let project = Project::with("a.json", faulty("phi-empty"));
    let has_colour = |report: &str| report.contains("\u{1b}[0m");
    for (no_color, expected) in [("", true), ("1", false)] {
        let mut command = project.command("--check a.json");
        command.env("NO_COLOR", no_color);
        let (mut child, mut screen) = spawn_on_terminal(command);
        assert_eq!(has_colour(&read_until(&mut screen, "0 warnings")), expected);
        child.wait().unwrap();
    }
    assert!(!has_colour(&project.run("--check a.json").stdout));
    assert!(has_colour(&Outcome::of(project.command("--check a.json").env("CLICOLOR_FORCE", "1")).stdout));
}

#[test]
fn a_long_run_shows_progress_and_clears_it() {
    let project = Project::with("a.json", VALID);
    let mut command = project.command("--check a.json -");
    command.stdin(Stdio::piped());
    // The run lasts until its standard input is written.
    let (mut child, mut screen) = spawn_on_terminal(command);
    read_until(&mut screen, "/2 files");
    child.stdin.take().unwrap().write_all(VALID.as_bytes()).unwrap();
    assert!(read_until(&mut screen, "Checked 2 functions").ends_with("\u{1b}[2KChecked 2 functions"));
    assert!(child.wait().unwrap().success());
}
