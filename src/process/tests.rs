use super::*;

fn shell(script: &str, time: Option<Duration>) -> Process {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    Process::start(command, Limits { time, memory: None }).unwrap()
}

#[test]
fn each_stream_is_heard_to_its_end_though_a_grandchild_keeps_it_open() {
    let mut heard = [0; 3];
    let process = shell("sleep 600 & head -c 300000 /dev/zero; echo a >&2; echo bb >&3; exit 7", None);
    let ending = process.wait(&Cancellation::default(), |stream, bytes| {
        heard[stream as usize] += bytes.len();
        ControlFlow::Continue(())
    });
    assert!(matches!(ending.unwrap(), Ending::Exited(status) if status.code() == Some(7)));
    assert_eq!(heard, [300_000, 2, 3]);
}

#[test]
fn a_silent_child_is_ended_by_time_or_by_cancellation() {
    let listen = |_, _: &[u8]| ControlFlow::Continue(());
    let cancellation = Cancellation::default();
    let ending = shell("sleep 600", Some(Duration::from_millis(20))).wait(&cancellation, listen);
    assert_eq!(ending.unwrap(), Ending::TimedOut);

    let (process, other) = (shell("sleep 600", None), cancellation.clone());
    std::thread::spawn(move || other.cancel());
    assert_eq!(process.wait(&cancellation, listen).unwrap(), Ending::Cancelled);
}

#[test]
fn the_ends_of_a_flood_are_kept() {
    let text = |pieces: &[&str]| {
        let mut ends = Ends::new(3);
        pieces.iter().for_each(|piece| ends.push(piece.as_bytes()));
        ends.into_text()
    };
    assert_eq!(text(&["ab", "cdef"]), "abcdef");
    assert_eq!(text(&["ab", "cdefg", "h"]), "abc\n…\nfgh");
}
