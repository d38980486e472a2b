//! Finding the huge numbers in a transform's input, and shrinking them.

use super::{PlainFloat, Simd};

/// No sum of a transform grows by more than its inverse.
pub const SHRINK: f64 = 1.0 / (1u64 << 40) as f64;

#[inline(always)]
pub fn is_huge<T: PlainFloat>(x: T) -> bool {
    x.abs() > T::max_value() * T::of(SHRINK)
}

/// Copies a transform's input, and looks at it in the same pass.
pub struct Loader<T> {
    pub simd: Simd,
    pub scale: T,
    pub met_huge: bool,
}

impl<T: PlainFloat> Loader<T> {
    /// Into real or complex numbers.
    pub fn load<E: From<T>>(&mut self, to: &mut [E], from: &[T]) {
        self.simd.light().run(
            #[inline(always)]
            |_| {
                let (scale, mut met_huge) = (self.scale, false);
                for (to, &x) in to.iter_mut().zip(from) {
                    *to = (x * scale).into();
                    met_huge |= is_huge(x);
                }
                self.met_huge |= met_huge;
            },
        );
    }
}
