//! A direct connection for one action, which stays open for exactly as long as the app is handling that action.
//!
//! GTK3 runs a modal dialog inside the handler of the call that opened it. Until the dialog closes, anything that
//! arrives on that connection, even its end, deadlocks the app at the next key. So the call carries this end of its own
//! socket as a surplus argument: the app then holds the socket open until its handler returns, even if Tactum is killed.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use tactum_desktop::{APP_DEADLINE, Error, Result};
use tokio::net::UnixStream;
use tokio::net::unix::OwnedWriteHalf;
use zbus::address::transport::{Transport, UnixSocket};
use zbus::connection::Builder;
use zbus::connection::socket::{ReadHalf, Split, WriteHalf};

use super::link::Link;

/// A write half that does not shut the socket down when it is dropped.
#[derive(Debug)]
struct Lingering(Option<OwnedWriteHalf>);

impl Drop for Lingering {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(OwnedWriteHalf::forget);
    }
}

#[zbus::export::async_trait::async_trait]
impl WriteHalf for Lingering {
    async fn sendmsg(&mut self, buffer: &[u8], fds: &[BorrowedFd<'_>]) -> io::Result<usize> {
        self.0.as_mut().ok_or(io::ErrorKind::NotConnected)?.sendmsg(buffer, fds).await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn can_pass_unix_fd(&self) -> bool {
        true
    }
}

/// The link, and its own socket.
pub(super) async fn connect(address: &str) -> Result<(Link, OwnedFd)> {
    let connecting = async {
        let address: zbus::Address = address.parse()?;
        let Transport::Unix(unix) = address.transport() else { return Err(zbus::Error::Unsupported) };
        let UnixSocket::File(path) = unix.path() else { return Err(zbus::Error::Unsupported) };
        let stream = UnixStream::connect(path).await?;
        let socket = stream.as_fd().try_clone_to_owned()?;
        let (read, write) = stream.into_split();
        let halves: Split<Box<dyn ReadHalf>, Box<dyn WriteHalf>> =
            Split::new(Box::new(read), Box::new(Lingering(Some(write))));
        Ok((Link::direct(Builder::socket(halves).p2p().build().await?), socket))
    };
    tokio::time::timeout(APP_DEADLINE, connecting).await.map_err(|_| Error::Unresponsive)?.map_err(|_| Error::Gone)
}
