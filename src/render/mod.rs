//! Results as text, JSON and files. Each statement has a module that implements `Render` for its data.

mod diagram;

pub(crate) mod escape;

mod explain;

mod export;

mod guess;

pub(crate) mod ink;

pub(crate) mod json;

mod label;

pub(crate) mod layout;

mod matrix;

pub(crate) mod page;

mod period;

mod picture;

mod play;

mod plot;

mod position;

mod svg;

mod table;

mod values;

mod verify;

mod words;
