//! The library's answers as Python's objects, by the `Serialize` that also writes their JSON.
//!
//! A struct becomes the dataclass of its name in `grundy._results`. The crate `pythonize` cannot do
//! that, since it makes only mappings, and it would give a large integer as the string that JSON has.

use std::fmt::{self, Display};

use grundy::BigInt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyList, PyString};
use pyo3::{IntoPyObjectExt, intern};
use serde::ser::{self, Impossible, Serialize, Serializer};

type Object<'py> = Bound<'py, PyAny>;
type Result<T> = std::result::Result<T, Unconverted>;

/// For a game of callbacks: the object whose method `shown` gives the positions behind their numbers.
pub type Show<'a> = Option<&'a Py<PyAny>>;

pub fn to_python<'py>(py: Python<'py>, value: &(impl Serialize + ?Sized)) -> PyResult<Object<'py>> {
    with_moves(py, value, None)
}

/// The same, for an answer that may have moves in it.
pub fn with_moves<'py>(
    py: Python<'py>,
    value: &(impl Serialize + ?Sized),
    show: Show<'_>,
) -> PyResult<Object<'py>> {
    value.serialize(Converter { py, show }).map_err(|Unconverted(error)| error)
}

#[derive(Debug)]
struct Unconverted(PyErr);

impl From<PyErr> for Unconverted {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl Display for Unconverted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Unconverted {}

impl ser::Error for Unconverted {
    fn custom<T: Display>(cause: T) -> Self {
        Self(PyTypeError::new_err(cause.to_string()))
    }
}

#[derive(Clone, Copy)]
struct Converter<'a, 'py> {
    py: Python<'py>,
    show: Show<'a>,
}

macro_rules! scalars {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method(self, value: $kind) -> Result<Object<'py>> {
            Ok(value.into_bound_py_any(self.py)?)
        }
    )*};
}

/// Shapes that no answer has.
macro_rules! refused {
    ($($method:ident $(<$item:ident>)? ($($given:ty),*) -> $made:ident),*) => {$(
        fn $method$(<$item: Serialize + ?Sized>)?(self, name: &'static str $(, _: $given)*) -> Result<Self::$made> {
            Err(ser::Error::custom(format_args!("`{name}` has no form in Python")))
        }
    )*};
}

impl<'a, 'py> Serializer for Converter<'a, 'py> {
    type Ok = Object<'py>;
    type Error = Unconverted;
    type SerializeSeq = Items<'a, 'py>;
    type SerializeTuple = Items<'a, 'py>;
    type SerializeMap = Items<'a, 'py>;
    type SerializeStruct = Fields<'a, 'py>;
    type SerializeTupleStruct = Impossible<Self::Ok, Unconverted>;
    type SerializeTupleVariant = Impossible<Self::Ok, Unconverted>;
    type SerializeStructVariant = Impossible<Self::Ok, Unconverted>;

    scalars!(
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64,
        serialize_f32: f32, serialize_f64: f64,
        serialize_bool: bool, serialize_char: char, serialize_str: &str
    );
    refused!(
        serialize_unit_struct() -> Ok,
        serialize_newtype_struct<T>(&T) -> Ok,
        serialize_newtype_variant<T>(u32, &'static str, &T) -> Ok,
        serialize_tuple_struct(usize) -> SerializeTupleStruct,
        serialize_tuple_variant(u32, &'static str, usize) -> SerializeTupleVariant,
        serialize_struct_variant(u32, &'static str, usize) -> SerializeStructVariant
    );

    /// So a large integer comes as bytes.
    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Object<'py>> {
        Ok(BigInt::from_signed_bytes_le(bytes).into_bound_py_any(self.py)?)
    }

    fn serialize_none(self) -> Result<Object<'py>> {
        Ok(self.py.None().into_bound(self.py))
    }

    fn serialize_unit(self) -> Result<Object<'py>> {
        self.serialize_none()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Object<'py>> {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &'static str) -> Result<Object<'py>> {
        self.serialize_str(name)
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Items<'a, 'py>> {
        Ok(Items(self, Vec::with_capacity(length.unwrap_or(0))))
    }

    fn serialize_tuple(self, length: usize) -> Result<Items<'a, 'py>> {
        self.serialize_seq(Some(length))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Items<'a, 'py>> {
        self.serialize_seq(None)
    }

    /// Fills in a frozen dataclass as unpickling does, which is far quicker than its `__init__`.
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Fields<'a, 'py>> {
        static CLASSES: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
        let py = self.py;
        let classes =
            CLASSES.get_or_try_init(py, || py.import("grundy._results").map(Bound::unbind))?;
        let class = classes.bind(py).getattr(PyString::intern(py, name))?;
        let object = class.call_method1(intern!(py, "__new__"), (&class,))?;
        let all = object.getattr(intern!(py, "__dict__"))?;
        Ok(Fields { converter: self, object, all, show: self.show.filter(|_| name == "Move") })
    }
}

/// The items of a list, or the keys and the values of a dict in turn.
struct Items<'a, 'py>(Converter<'a, 'py>, Vec<Object<'py>>);

macro_rules! collection {
    ($shape:ident, $($add:ident),+ => |$py:ident, $items:ident| $made:expr) => {
        impl<'py> ser::$shape for Items<'_, 'py> {
            type Ok = Object<'py>;
            type Error = Unconverted;

            $(fn $add<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                value.serialize(self.0).map(|item| self.1.push(item))
            })+

            fn end(self) -> Result<Object<'py>> {
                let ($py, $items) = (self.0.py, self.1);
                Ok($made?.into_any())
            }
        }
    };
}
collection!(SerializeSeq, serialize_element => |py, items| PyList::new(py, items));
collection!(SerializeTuple, serialize_element => |py, items| PyList::new(py, items));
collection!(SerializeMap, serialize_key, serialize_value => |py, items| {
    items.as_chunks().0.iter().map(|[key, value]| (key, value)).into_py_dict(py)
});

struct Fields<'a, 'py> {
    converter: Converter<'a, 'py>,
    object: Object<'py>,
    all: Object<'py>,
    /// Only for a move.
    show: Show<'a>,
}

impl<'py> ser::SerializeStruct for Fields<'_, 'py> {
    type Ok = Object<'py>;
    type Error = Unconverted;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<()> {
        let key = PyString::intern(self.all.py(), key);
        Ok(self.all.set_item(key, value.serialize(self.converter)?)?)
    }

    /// A key that JSON leaves out has the default of its class.
    fn skip_field(&mut self, key: &str) -> Result<()> {
        let key = PyString::intern(self.all.py(), key);
        Ok(self.all.set_item(&key, self.object.getattr(&key)?)?)
    }

    fn end(self) -> Result<Object<'py>> {
        // The later games of a sum are named, and so are not callbacks.
        if let Some(rules) = self.show
            && !self.all.get_item("part")?.is_truthy()?
        {
            let to = rules.call_method1(self.all.py(), "shown", (self.all.get_item("to")?,))?;
            self.all.set_item("to", to)?;
        }
        Ok(self.object)
    }
}
