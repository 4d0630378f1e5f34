//! Method calls on one D-Bus connection, with a deadline, and with "no such thing" told from "no answer".

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tactum_desktop::{APP_DEADLINE, Error, Result};
use tokio::sync::Semaphore;
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type};
use zbus::{Connection, Message};

/// Enough to keep an app busy, and few enough that a call's deadline measures the app and not the queue.
const CALLS_IN_FLIGHT: usize = 96;
const BULK_DEADLINE: Duration = Duration::from_secs(20);

pub(super) const ROOT_PATH: &str = "/org/a11y/atspi/accessible/root";
pub(super) const NULL_PATH: &str = "/org/a11y/atspi/null";
pub(super) const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
pub(super) const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub(super) const ACTION: &str = "org.a11y.atspi.Action";
pub(super) const APPLICATION: &str = "org.a11y.atspi.Application";
pub(super) const COMPONENT: &str = "org.a11y.atspi.Component";
pub(super) const EDITABLE_TEXT: &str = "org.a11y.atspi.EditableText";
pub(super) const SELECTION: &str = "org.a11y.atspi.Selection";
pub(super) const TABLE: &str = "org.a11y.atspi.Table";
pub(super) const TEXT: &str = "org.a11y.atspi.Text";
pub(super) const VALUE: &str = "org.a11y.atspi.Value";

/// AT-SPI's reference to an object: a bus name and a path.
pub(super) type Reference = (String, OwnedObjectPath);

pub(super) fn path_of(reference: Reference) -> Option<String> {
    Some(reference.1.to_string()).filter(|path| path != NULL_PATH)
}

#[derive(Clone)]
pub(super) struct Link {
    connection: Connection,
    /// `None` on a direct connection to an app.
    destination: Option<Arc<str>>,
    in_flight: Arc<Semaphore>,
    deadline: Duration,
}

impl Link {
    pub fn to(connection: &Connection, destination: &str) -> Self {
        Self::new(connection.clone(), Some(destination.into()))
    }

    pub fn direct(connection: Connection) -> Self {
        Self::new(connection, None)
    }

    fn new(connection: Connection, destination: Option<Arc<str>>) -> Self {
        Self { connection, destination, in_flight: Arc::new(Semaphore::new(CALLS_IN_FLIGHT)), deadline: APP_DEADLINE }
    }

    /// For one call that is known to be much work, to an app that has just answered another.
    pub fn patient(&self) -> Self {
        Self { deadline: BULK_DEADLINE, ..self.clone() }
    }

    /// `None` if the app answered that it has no such object, interface or value.
    pub async fn reply(
        &self,
        path: &str,
        interface: &str,
        member: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Result<Option<Message>> {
        let _slot = self.in_flight.acquire().await;
        let call = self.connection.call_method(self.destination.as_deref(), path, Some(interface), member, body);
        match tokio::time::timeout(self.deadline, Box::pin(call)).await.map_err(|_| Error::Unresponsive)? {
            Ok(reply) => Ok(Some(reply)),
            Err(zbus::Error::MethodError(name, ..))
                if !name.ends_with("ServiceUnknown") && !name.ends_with("NoReply") =>
            {
                Ok(None)
            }
            Err(_) => Err(Error::Gone),
        }
    }

    pub async fn call<T: DeserializeOwned + Type>(
        &self,
        path: &str,
        interface: &str,
        member: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Result<Option<T>> {
        Ok(self.reply(path, interface, member, body).await?.and_then(|reply| reply.body().deserialize().ok()))
    }

    pub async fn property<T: TryFrom<OwnedValue>>(&self, path: &str, interface: &str, name: &str) -> Result<Option<T>> {
        let value: Option<OwnedValue> = self.call(path, PROPERTIES, "Get", &(interface, name)).await?;
        Ok(value.and_then(|value| value.try_into().ok()))
    }

    /// The path of the object that a method returns.
    pub async fn object(
        &self,
        path: &str,
        interface: &str,
        member: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Result<Option<String>> {
        Ok(self.call(path, interface, member, body).await?.and_then(path_of))
    }

    pub async fn children(&self, path: &str) -> Result<Vec<String>> {
        let children: Option<Vec<Reference>> = self.call(path, ACCESSIBLE, "GetChildren", &()).await?;
        Ok(children.unwrap_or_default().into_iter().filter_map(path_of).collect())
    }

    pub async fn parent(&self, path: &str) -> Result<Option<String>> {
        Ok(self.property(path, ACCESSIBLE, "Parent").await?.and_then(path_of))
    }

    pub async fn name(&self, path: &str) -> Result<String> {
        Ok(self.property(path, ACCESSIBLE, "Name").await?.unwrap_or_default())
    }

    /// A count or index property. What is missing or negative is `None`.
    pub async fn count(&self, path: &str, interface: &str, name: &str) -> Result<Option<usize>> {
        Ok(self.property::<i32>(path, interface, name).await?.and_then(|count| count.try_into().ok()))
    }
}

/// An index or offset as AT-SPI takes it.
pub(super) fn wire(index: usize) -> i32 {
    index.try_into().unwrap_or(i32::MAX)
}
