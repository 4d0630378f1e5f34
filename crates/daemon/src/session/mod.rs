//! The daemon's side of one connection: each ask runs on a thread of its own, and a hang-up cancels them all.

mod person;

use std::collections::HashSet;
use std::io::{self, BufReader};
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use parking_lot::Mutex;
use tactum_consent::Changes;
use tactum_desktop::Cancel;
use tactum_engine::Client;
use tactum_scene::text::printable;

pub use self::person::describe;
use crate::hosts::Origin;
use crate::process::{self, Process};
use crate::protocol::{self, Answer, Ask, Caller, Hello, Rendered, Role, ToClient, ToDaemon, Welcome};
use crate::server::Server;

/// Trees are walked by recursion, and some are deep. Only the part in use takes memory.
const CALL_STACK: usize = 16 << 20;

pub(crate) struct Session<'a> {
    server: &'a Server,
    connection: u64,
    role: Role,
    /// The peer, then its ancestors.
    lineage: Vec<Process>,
    origin: Option<Origin>,
    /// The approvals that this connection's calls were held for.
    held: Mutex<HashSet<String>>,
    /// Follows the approvals for a lookout, until its `Cancel`.
    changes: Mutex<Option<(Changes, Cancel)>>,
    writer: Mutex<&'a UnixStream>,
}

pub(crate) fn attend(server: &Server, stream: UnixStream, connection: u64) -> io::Result<()> {
    let peer = process::peer_of_same_user(&stream)?;
    let mut reader = BufReader::with_capacity(1 << 16, &stream);
    let Hello { version, role } = protocol::receive(&mut reader)?;
    let is_foreign = version != protocol::VERSION;
    if !server.attendance.attach(role, is_foreign || server.program.is_replaced()) {
        server.socket.remove();
        return protocol::send(&stream, &Welcome::Leaving);
    }
    let welcome = match is_foreign && role.is_agent() {
        true => Welcome::Refused(format!(
            "this is Tactum {version}, and version {} is still serving another client on this desktop. \
             Restart that client, or run `tactum desktop stop`",
            protocol::VERSION
        )),
        false => Welcome::Ready { pid: std::process::id(), desktop: server.choice.to_string() },
    };
    let lineage = process::lineage(peer);
    let (origin, writer) = (Origin::of(&lineage), Mutex::new(&stream));
    let session = Session {
        server,
        connection,
        role,
        lineage,
        origin,
        held: Mutex::default(),
        changes: Mutex::default(),
        writer,
    };
    if role == Role::Mcp {
        session.note_host();
    }
    if protocol::send(&stream, &welcome).is_ok() {
        session.serve(&mut reader);
    }
    if role == Role::Mcp {
        _ = catching_panics(|| server.engine.forget(&session.connection_key()));
    }
    server.attendance.detach(role);
    Ok(())
}

impl Session<'_> {
    fn serve(&self, reader: &mut BufReader<&UnixStream>) {
        let running = &self.server.running;
        thread::scope(|scope| {
            while let Ok(message) = protocol::receive(reader) {
                match message {
                    ToDaemon::Ask(number, ask) => {
                        let cancel = running.lock().entry((self.connection, number)).or_default().clone();
                        let work = move || self.work(number, ask, &cancel);
                        if let Err(error) = thread::Builder::new().stack_size(CALL_STACK).spawn_scoped(scope, work) {
                            self.finish((number, Err(format!("the daemon cannot start a thread: {error}"))));
                        }
                    }
                    ToDaemon::Cancel(number) => self.cancel(|each| each == number),
                }
            }
            self.cancel(|_| true);
        });
    }

    fn cancel(&self, chosen: impl Fn(u64) -> bool) {
        let running = self.server.running.lock();
        let own = running.iter().filter(|((connection, number), _)| *connection == self.connection && chosen(*number));
        own.for_each(|(_, cancel)| cancel.cancel());
    }

    fn work(&self, number: u64, ask: Ask, cancel: &Cancel) {
        let is_call = matches!(ask, Ask::Call(..));
        let work = || self.finish((number, catching_panics(|| self.answer(ask, cancel)).flatten()));
        if is_call { self.server.attendance.during_call(work) } else { work() }
    }

    fn finish(&self, answer: ToClient) {
        self.server.running.lock().remove(&(self.connection, answer.0));
        _ = protocol::send(&self.writer.lock(), &answer);
    }

    fn answer(&self, ask: Ask, cancel: &Cancel) -> Result<Answer, String> {
        let Server { engine, env, attendance, .. } = self.server;
        match ask {
            Ask::Call(caller, request) => {
                let Caller { json, with_outline, .. } = caller;
                self.note_host();
                let reply = engine.call(&self.client(caller), &request, cancel);
                if let Some(approval) = &reply.approval {
                    self.note_held(&approval.id);
                }
                Ok(Answer::Reply(if with_outline { Rendered::with_outline(reply) } else { Rendered::new(reply, json) }))
            }
            Ask::Person(ask) => self.answer_person(ask, cancel),
            Ask::Record(caller, window) => engine
                .record(&self.client(caller), window.as_deref())
                .map(Answer::Recording)
                .map_err(|reply| reply.outline),
            Ask::GiveBackClipboard(caller) => engine.give_back_clipboard(&self.client(caller)).map(Answer::GaveBack),
            Ask::AwaitRevocation => {
                engine.await_revocation(cancel);
                Ok(Answer::Done)
            }
            Ask::Calls => Ok(Answer::Calls(attendance.calls())),
            Ask::Checks => Ok(Answer::Checks(engine.desktop().checks())),
            Ask::Env => env.clone().map(Answer::Env).ok_or("no program can join the simulated Mac".into()),
            Ask::Stop => {
                attendance.leave();
                Ok(Answer::Done)
            }
        }
    }

    fn connection_key(&self) -> String {
        format!("connection:{}:{}", std::process::id(), self.connection)
    }

    fn client(&self, caller: Caller) -> Client {
        Client {
            key: if self.role == Role::Cli { format!("cli:{}", caller.agent) } else { self.connection_key() },
            agent: caller.agent,
            lineage: self.lineage.iter().map(|process| process.pid).collect(),
            only_app: caller.only_app,
            only_window: caller.only_window,
            working_dir: caller.working_dir,
            leave: caller.leave,
            json: caller.json,
        }
    }
}

fn catching_panics<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!(
            "a bug in Tactum stopped this call, which may or may not have acted: {}. Look before you repeat it",
            printable(cause.unwrap_or("no message"))
        )
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_a_message_that_names_it() {
        let index = 7;
        let message = super::catching_panics(|| panic!("no node {index}")).unwrap_err();
        assert!(message.contains("no node 7") && message.contains("may or may not have acted"), "{message}");
    }
}
