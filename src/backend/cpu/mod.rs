//! The built-in device: the same programs with no driver.
