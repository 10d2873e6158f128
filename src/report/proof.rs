//! What `prove` found.

use crate::proof::{Member, Proof};

pub struct Proving {
    pub family: String,
    pub variables: Vec<String>,
    pub is_statement: bool,
    pub status: Status,
}

pub enum Status {
    Proved(Proof, Formulas),
    Refuted(Vec<Member>),
    Unknown,
}

/// Each is proved equal to the pattern.
#[derive(Default)]
pub struct Formulas {
    pub wins: Option<String>,
    pub loses: Option<String>,
    pub sg: Option<String>,
}
