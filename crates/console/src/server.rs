//! Listens on the loopback address, and keeps connections few and small.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{io, panic};

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tactum_desktop::Cancel;
use tokio::sync::{Semaphore, oneshot, watch};

use crate::guard::Guard;
use crate::routes::Site;
use crate::source::Source;

const CONNECTIONS: usize = 64;
/// Room for the cookies that other local servers leave, which browsers send to every port.
const REQUEST_BYTES: usize = 64 * 1024;
const REQUEST_TIME: Duration = Duration::from_secs(10);
/// Accepting fails when file descriptors run out, and nothing announces that they are back.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot listen on 127.0.0.1:{port}: {cause}. Choose another port, or name none to get a free one")]
    Listen { port: u16, cause: io::Error },
    #[error("cannot start the console: {0}")]
    Start(#[from] io::Error),
}

/// A running console. Dropping it stops the server.
pub struct Console {
    url: String,
    stop: Cancel,
    server: Option<JoinHandle<()>>,
}

/// Serves the console on threads of its own, on `port` or else on a free one.
pub fn serve(source: Arc<dyn Source>, port: Option<u16>) -> Result<Console, Error> {
    let port = port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| Error::Listen { port, cause })?;
    listener.set_nonblocking(true)?;
    let guard = Guard::new(listener.local_addr()?.port())?;
    let mut console = Console { url: guard.url(), stop: Cancel::default(), server: None };

    let revision = count_changes(source.clone(), console.stop.clone())?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = {
        let _within = runtime.enter();
        tokio::net::TcpListener::from_std(listener)?
    };
    runtime.spawn(accept(listener, Arc::new(Site { source, guard, revision })));

    let (on_stop, stopped) = oneshot::channel();
    console.stop.on_cancel(|| _ = on_stop.send(()));
    console.server = Some(thread::Builder::new().name("console".into()).spawn(move || {
        _ = runtime.block_on(stopped);
        // A source that hangs must not hold up the exit.
        runtime.shutdown_background();
    })?);
    Ok(console)
}

impl Console {
    /// Holds the secret token: show it to the person and to nobody else.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Serves until the process ends.
    pub fn wait(mut self) {
        if let Some(Err(cause)) = self.server.take().map(JoinHandle::join) {
            panic::resume_unwind(cause);
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.stop.cancel();
        _ = self.server.take().map(JoinHandle::join);
    }
}

fn count_changes(source: Arc<dyn Source>, stop: Cancel) -> io::Result<watch::Receiver<u64>> {
    let (counter, revision) = watch::channel(0);
    thread::Builder::new().name("console-changes".into()).spawn(move || {
        while !stop.is_cancelled() {
            source.wait_for_change(&stop);
            counter.send_modify(|revision| *revision += 1);
        }
    })?;
    Ok(revision)
}

async fn accept(listener: tokio::net::TcpListener, site: Arc<Site>) {
    let slots = Arc::new(Semaphore::new(CONNECTIONS));
    while let Ok(slot) = slots.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_BACKOFF).await;
            continue;
        };
        let site = site.clone();
        tokio::spawn(async move {
            let respond = service_fn(|request| async { Ok::<_, Infallible>(site.respond(request).await) });
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(REQUEST_TIME).max_buf_size(REQUEST_BYTES);
            // A connection that breaks concerns only its own browser tab, which says so.
            _ = http.serve_connection(TokioIo::new(stream), respond).await;
            drop(slot);
        });
    }
}
