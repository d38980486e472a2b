//! Expressions: shared nodes whose leaves hold buffers.

use std::ops::Add;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use num_complex::Complex64;
use parking_lot::{Mutex, MutexGuard};
use smallvec::SmallVec;

use super::Span;
use crate::ir::{Element, Formula, Interned, Leaf, Precision, Walk};

/// No expression outgrows [`Size::LIMIT`], which also bounds every recursion over one, `Drop`'s too.
#[derive(Clone)]
pub struct Value(pub(super) Arc<Node>);

pub(super) struct Node {
    element: Element,
    /// Outside the lock, since every recorded call asks for it.
    volatile: AtomicBool,
    /// Never contended: only the holder of the graph looks inside.
    state: Mutex<State>,
}

pub(super) struct State {
    pub form: Form,
    /// At least the size of the kernel that computes it.
    pub size: Size,
    /// Whether it was computed once already, and not stored.
    pub used: bool,
    /// The other result of its call, which is stored by the same launch.
    pub twin: Weak<Node>,
}

pub(super) enum Form {
    Scalar(Complex64),
    Stored(Span),
    /// With the integers that [`Leaf::Gather`] takes.
    Gather(Span, Walk, [i64; 3]),
    Position(i64),
    /// With the integers that [`Leaf::Random`] takes.
    Random([i64; 3]),
    Call(Interned<Formula>, SmallVec<[Value; 3]>),
}

impl Form {
    pub fn leaf(&self, element: Element) -> Option<Leaf> {
        Some(match *self {
            Self::Scalar(_) => Leaf::Scalar(element),
            Self::Stored(_) => Leaf::Load(element),
            Self::Gather(_, walk, _) => Leaf::Gather(element, walk),
            Self::Position(_) => Leaf::Position(element.precision),
            Self::Random(_) => Leaf::Random(element.precision),
            Self::Call(..) => return None,
        })
    }

    pub fn span(&self) -> Option<&Span> {
        match self {
            Self::Stored(span) | Self::Gather(span, ..) => Some(span),
            _ => None,
        }
    }

    fn is_pinned(&self) -> bool {
        self.span().is_some_and(|span| span.buffer.is_pinned())
    }

    /// The size of this node alone.
    pub fn size(&self, element: Element) -> Size {
        match (self, self.leaf(element)) {
            (Self::Call(formula, _), _) => Size::of_code(formula.cost),
            (_, leaf) => Size { cost: 0, words: leaf.map_or(0, Leaf::words) as u32 },
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Size {
    cost: u32,
    /// Kernel arguments.
    words: u32,
}

impl Size {
    /// Compiling stays quick, and with the outputs the arguments fit OpenCL's minimum of 1 KiB.
    const LIMIT: Self = Self { cost: 1024, words: 64 };

    pub fn of_code(cost: u32) -> Self {
        // The floor keeps an expression within 256 calls.
        Self { cost: cost.max(4), words: 0 }
    }

    /// At least the number of nodes.
    pub fn nodes(self) -> usize {
        (self.cost / 4 + self.words) as usize
    }

    /// How much of a kernel it fills: over 1 is too much.
    pub fn load(self) -> f32 {
        let share = |used: u32, limit: u32| used as f32 / limit as f32;
        share(self.cost, Self::LIMIT.cost).max(share(self.words, Self::LIMIT.words))
    }
}

impl Add for Size {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { cost: self.cost + other.cost, words: self.words + other.words }
    }
}

impl State {
    fn new(element: Element, form: Form) -> Self {
        Self { size: form.size(element), form, used: false, twin: Weak::new() }
    }
}

impl Value {
    pub(super) fn new(element: Element, form: Form) -> Self {
        let buffer = form.span().map(|span| span.buffer.clone());
        let (volatile, state) = (form.is_pinned().into(), State::new(element, form).into());
        let value = Self(Arc::new(Node { element, volatile, state }));
        buffer.inspect(|buffer| buffer.add_reader(&value));
        value
    }

    pub(super) fn call(formula: Interned<Formula>, args: SmallVec<[Value; 3]>, size: Size) -> Self {
        let (element, volatile) = (formula.result, args.iter().any(Self::is_volatile).into());
        let state = State { size, ..State::new(element, Form::Call(formula, args)) }.into();
        Self(Arc::new(Node { element, volatile, state }))
    }

    pub fn scalar(value: Complex64, element: Element) -> Self {
        Self::new(element, Form::Scalar(value))
    }

    pub fn real(value: f64, precision: Precision) -> Self {
        Self::scalar(value.into(), Element::real(precision))
    }

    /// Each element's position, from `start` on, in the two parts of [`Leaf::Position`].
    pub fn position(start: u64, precision: Precision) -> Self {
        Self::new(Element::complex(precision), Form::Position(start as i64))
    }

    /// The numbers of a stream, in the two parts of [`Leaf::Random`].
    pub fn random(seed: i64, stream: i64, precision: Precision) -> Self {
        Self::new(Element::complex(precision), Form::Random([0, seed, stream]))
    }

    pub fn stored(span: Span, element: Element) -> Self {
        Self::new(element, Form::Stored(span))
    }

    pub fn element(&self) -> Element {
        self.0.element
    }

    /// Makes two results of one call share a launch.
    pub fn pair_with(&self, other: &Self) {
        self.state().twin = Arc::downgrade(&other.0);
        other.state().twin = Arc::downgrade(&self.0);
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock()
    }

    pub(super) fn id(&self) -> *const Node {
        Arc::as_ptr(&self.0)
    }

    pub(super) fn holders(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// Whether it reads pinned memory, and so may not be left pending.
    pub(super) fn is_volatile(&self) -> bool {
        self.0.volatile.load(Relaxed)
    }

    pub(super) fn is_call(&self) -> bool {
        matches!(self.state().form, Form::Call(..))
    }

    /// Where its elements lie in order, if they do.
    pub(super) fn location(&self) -> Option<Span> {
        match &self.state().form {
            Form::Stored(span) => Some(span.clone()),
            _ => None,
        }
    }

    /// From now on it is held in another way. The caller takes it off its old buffer's readers.
    pub(super) fn become_(&self, form: Form) {
        form.span().inspect(|span| span.buffer.add_reader(self));
        self.0.volatile.store(form.is_pinned(), Relaxed);
        let old = std::mem::replace(&mut *self.state(), State::new(self.element(), form));
        drop(old);
    }
}
