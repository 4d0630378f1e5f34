//! The one thread on which all D-Bus traffic runs, so that replies never have to wake another.

use tactum_desktop::{Error, Result};
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

pub(crate) struct Reactor {
    handle: Handle,
    /// Dropping it ends the thread.
    _alive: oneshot::Sender<()>,
}

impl Reactor {
    pub fn start() -> Result<Self> {
        let failed = |error: std::io::Error| Error::Failed(format!("cannot start the D-Bus thread: {error}"));
        let runtime = Builder::new_current_thread().enable_all().build().map_err(failed)?;
        let (handle, (alive, dropped)) = (runtime.handle().clone(), oneshot::channel());
        // A tree's futures nest as deep as the tree does.
        let thread = std::thread::Builder::new().name("atspi".into()).stack_size(32 << 20);
        thread.spawn(move || runtime.block_on(dropped)).map_err(failed)?;
        Ok(Self { handle, _alive: alive })
    }

    pub fn run<T: Send + 'static>(&self, work: impl Future<Output = Result<T>> + Send + 'static) -> Result<T> {
        let (give, take) = std::sync::mpsc::sync_channel(1);
        self.handle.spawn(async move { give.send(work.await).is_ok() });
        take.recv().unwrap_or_else(|_| Err(Error::Failed("the accessibility reader crashed".into())))
    }
}
