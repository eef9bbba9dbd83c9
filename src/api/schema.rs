//! Schemas for the fields that hold a `Node`.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

macro_rules! schema {
    ($name:ident, $body:tt) => {
        pub(super) struct $name;

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($body)
            }
        }
    };
}

schema!(AnyValue, {"x-kubernetes-preserve-unknown-fields": true});
schema!(AnyObject, {"type": "object", "x-kubernetes-preserve-unknown-fields": true});
schema!(Quantity, {
    "x-kubernetes-int-or-string": true,
    "pattern": r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$",
});
