//! Arrays in and out. An upload goes to a new buffer, without the lock, and is then recorded like
//! any other value: it has no hazards, and a failure keeps the old data.

pub use super::host::{Host, HostMut, Sample};
use super::host::{decode, encode};
use super::object::Shape;
use super::target::Target;
use super::view::View;
use super::world::{inspect, transact};
use super::{Call, Handle, Part};
use crate::backend::Device;
use crate::backend::device::host_bytes;
use crate::error::{Result, ensure};
use crate::graph::{Buffer, Reason, Span, Value};
use crate::ir::{Element, Precision};
use crate::process::counters::TRANSFERS;

/// Up to this many bytes are copied and queued, which spares the caller a wait for the device.
const QUEUED_BYTES: u64 = 64 << 10;
/// How many numbers are converted at a time.
const BATCH: usize = 1 << 21;

pub fn load<T: Sample>(
    handle: Handle,
    src: Host<T>,
    complex: bool,
    shape: Option<(i64, i64)>,
) -> Result<()> {
    let numbers = (src.0.len() / size_of::<T>()) as u64;
    let pairs = !complex || numbers.is_multiple_of(2);
    ensure!(pairs, InvalidArgument, "{numbers} numbers do not make complex pairs");
    let len = numbers >> u32::from(complex);
    let shape = shape.map(|(rows, cols)| Shape::new(rows, cols)).transpose()?;
    if let Some(shape) = shape {
        ensure!(shape.len() == len, InvalidArgument, "{len} elements do not fill {shape} exactly");
    }
    upload(Part::receiver(handle, 0), src, |this| {
        shape.map(|shape| this.ensure_can_take(shape)).transpose()?;
        Target::whole(this, Element { complex, ..this.element() }, len, shape)
    })
}

pub fn write<T: Sample>(
    handle: Handle,
    src: Host<T>,
    index: i64,
    len: i64,
    pairs: bool,
) -> Result<()> {
    let (call, room) = (Call::indexed(handle, index, len), src.0.len());
    upload(call.this, src, |this| {
        this.ensure_kind(pairs || this.element().complex)?;
        Target::indexed(this, this.element(), fitting::<T>(call, this, room)?)
    })
}

pub fn read<T: Sample>(handle: Handle, dst: HostMut<T>, index: i64, len: i64) -> Result<()> {
    let call = Call::indexed(handle, index, len);
    let located = transact(|world| {
        let this = world.handles.view(&call.this)?;
        let range = this.range(fitting::<T>(call, this, dst.0.len())?)?;
        if range.len == 0 {
            return Ok(None);
        }
        let span = world.graph.locate(this.storage(), range, Reason::Read)?;
        Ok(Some((this.device(), span, this.element().precision)))
    })?;
    let Some((device, span, precision)) = located else { return Ok(()) };
    if T::PRECISION == Some(precision) {
        return device.download(&span.place(), &mut dst.0[..span.bytes() as usize]);
    }
    let mut chunks = dst.0.chunks_mut(BATCH * size_of::<T>());
    in_batches(&span, precision, |part, staged| {
        device.download(&part.place(), staged)?;
        decode::<T>(staged, precision, chunks.next().unwrap_or_default());
        Ok(())
    })
}

pub fn array_length(handle: Handle, len: i64, of_pairs: bool) -> Result<i64> {
    let call = Call::indexed(handle, 0, len);
    let (len, element) =
        inspect(call.this, |this| Ok((call.stated_len()?.unwrap_or(this.len()), this.element())))?;
    let numbers = len * element.parts() as u64;
    ensure!(numbers <= i64::MAX as u64, InvalidArgument, "no array holds {numbers} numbers");
    let pairs = !of_pairs || numbers.is_multiple_of(2);
    ensure!(pairs, InvalidArgument, "{numbers} numbers do not make complex pairs");
    Ok((numbers >> u32::from(of_pairs)) as i64)
}

/// The elements in the call's range, for which an array of `room` bytes must be long enough.
fn fitting<T>(call: Call, this: View, room: usize) -> Result<u64> {
    let (len, room) = (call.span(&[this])?, (room / size_of::<T>()) as u64);
    let needed = len * this.element().parts() as u64;
    ensure!(
        needed <= room,
        InvalidArgument,
        "the array has {room} numbers, but {needed} are needed"
    );
    Ok(len)
}

fn upload<T: Sample>(this: Part, src: Host<T>, aim: impl Fn(View) -> Result<Target>) -> Result<()> {
    let mut uploaded: Option<(Span, Element)> = None;
    loop {
        // Another thread may resize the object during the upload, which then starts again.
        let wanted = transact(|world| {
            let target = aim(world.handles.view(&this)?)?;
            let (device, element) = (target.storage.device, target.element());
            let bytes = target.range.len * element.bytes();
            match &uploaded {
                _ if bytes == 0 => world.adopt(target)?,
                Some((span, own)) if (span.bytes(), *own) == (bytes, element) => {
                    world.put(target, Value::stored(span.clone(), element))?;
                }
                _ if bytes <= QUEUED_BYTES => {
                    let (span, mut data) = (Buffer::allocate(device, bytes)?, host_bytes(bytes)?);
                    encode::<T>(src.0, element.precision, &mut data);
                    world.graph.queue(device)?.send(data, &span.place())?;
                    TRANSFERS.add(1);
                    world.put(target, Value::stored(span, element))?;
                }
                _ => return Ok(Some((device, Buffer::allocate(device, bytes)?, element))),
            }
            Ok(None)
        })?;
        let Some((device, span, element)) = wanted else { return Ok(()) };
        fill(device, &span, element.precision, &src)?;
        uploaded = Some((span, element));
    }
}

fn fill<T: Sample>(
    device: &Device,
    span: &Span,
    precision: Precision,
    src: &Host<T>,
) -> Result<()> {
    if T::PRECISION == Some(precision) {
        return device.upload(&src.0[..span.bytes() as usize], &span.place());
    }
    let mut chunks = src.0.chunks(BATCH * size_of::<T>());
    in_batches(span, precision, |part, staged| {
        encode::<T>(chunks.next().unwrap_or_default(), precision, staged);
        device.upload(staged, &part.place())
    })
}

/// Gives `step` each batch of `span`, with host memory of its size.
fn in_batches(
    span: &Span,
    precision: Precision,
    mut step: impl FnMut(Span, &mut [u8]) -> Result<()>,
) -> Result<()> {
    let batch = span.bytes().min(BATCH as u64 * precision.bytes());
    let mut staged = host_bytes(batch)?;
    (0..span.bytes()).step_by(batch as usize).try_for_each(|offset| {
        let bytes = batch.min(span.bytes() - offset);
        step(span.slice(offset, bytes), &mut staged[..bytes as usize])
    })
}
