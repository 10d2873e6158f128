//! What the searches of dense tables and of hash tables share.

pub mod cache;
pub mod generator;
pub mod goal;
pub mod memory;
pub mod remoteness;
pub mod retrograde;
pub mod shape;
