//! JSON whose arrays and strings are made as they are written, so that a large result is never held whole.

use std::cell::RefCell;
use std::fmt::Display;

use serde::{Serialize, Serializer};

use crate::value::Value;

/// It can be written only once.
pub enum Json<'a> {
    Small(serde_json::Value),
    Text(Box<dyn Display + 'a>),
    Array(RefCell<Box<dyn Iterator<Item = Json<'a>> + 'a>>),
    Object(Object<'a>),
}

pub type Object<'a> = Vec<(&'static str, Json<'a>)>;

/// `object! { "key": value, … }`, where a value is anything that converts to [`Json`].
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        vec![$(($key, $crate::render::json::Json::from($value))),*]
    };
}
pub(super) use object;

impl<T: Into<serde_json::Value>> From<T> for Json<'_> {
    fn from(small: T) -> Self {
        Json::Small(small.into())
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Json::Small(small) => small.serialize(out),
            Json::Text(text) => out.collect_str(text),
            Json::Array(items) => out.collect_seq(&mut *items.borrow_mut()),
            Json::Object(members) => out.collect_map(members.iter().map(|(key, value)| (key, value))),
        }
    }
}

pub fn text<'a>(shown: impl Display + 'a) -> Json<'a> {
    Json::Text(Box::new(shown))
}

pub fn array<'a>(items: impl IntoIterator<Item = Json<'a>, IntoIter: 'a>) -> Json<'a> {
    Json::Array(RefCell::new(Box::new(items.into_iter())))
}

pub fn texts<'a>(items: impl IntoIterator<Item: Display + 'a, IntoIter: 'a>) -> Json<'a> {
    array(items.into_iter().map(text))
}

pub fn objects<'a>(items: impl IntoIterator<Item = Object<'a>, IntoIter: 'a>) -> Json<'a> {
    array(items.into_iter().map(Json::Object))
}

pub fn object_or_null(object: Option<Object>) -> Json {
    object.map_or(().into(), Json::Object)
}

/// Collections become arrays; outcomes, positions and moves become the text that they print as.
pub fn value<'a>(value: Value) -> Json<'a> {
    match value {
        Value::Int(number) => number.into(),
        Value::Bool(truth) => truth.into(),
        Value::List(_) | Value::Range(_) | Value::Set(_) | Value::Tuple(_) => {
            array((0..).map_while(move |index| value.item(index)).map(self::value))
        }
        other => text(super::values::unquoted(other)),
    }
}
