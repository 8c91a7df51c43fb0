//! SceneGraph3D, the XML scene language of the EaZD engine and its successor XEngine.

mod attributes;
mod element;
mod light;
mod read;
mod record;
mod resolve;
mod value;
mod write;

pub(crate) use self::read::{SceneGraphError, read};
pub(crate) use self::record::only_recorded;
pub(crate) use self::write::write;
