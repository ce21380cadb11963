pub(crate) mod table;
pub(crate) mod terms;
