//! Steps that do not fuse. Each stores its operands and runs at once, into a new buffer.

use super::{Attempt, Buffer, Domain, Graph, Range, Reason, Stop, Value};
use crate::backend::signal::{Operands, Task};
use crate::backend::{Device, Launch};
use crate::process::counters::LAUNCHES;
use crate::process::log;

impl Graph {
    pub fn perform(
        &mut self,
        device: &'static Device,
        task: Task,
        inputs: &[Value],
    ) -> Attempt<Value> {
        let (element, len) = task.output();
        device.admit(len, element)?;
        let store = |(value, (_, len))| self.store(Domain { device, len }, value, Reason::Step);
        let inputs: Vec<_> = inputs.iter().zip(task.inputs()).map(store).collect::<Attempt<_>>()?;
        let output = Buffer::allocate(device, len * element.bytes())?;
        let inputs = inputs.iter().map(|span| span.place()).collect();
        let operands = Operands { device, inputs, output: output.place() };
        if let Launch::Unbuilt(build) = self.queue(device)?.perform(&task, operands)? {
            return Err(Stop::Wait(build));
        }
        LAUNCHES.add(1);
        log::line(|| format!("launch on {}: {task:?}", device.info.name));
        Ok(Value::stored(output, element))
    }

    /// Values of one type, each with its length, one after the other.
    pub fn join(&mut self, device: &'static Device, parts: [(&Value, u64); 2]) -> Attempt<Value> {
        let (element, len) = (parts[0].0.element(), parts[0].1 + parts[1].1);
        device.admit(len, element)?;
        let joined = Buffer::allocate(device, len * element.bytes())?;
        let mut start = 0;
        for (value, len) in parts {
            let from = self.store(Domain { device, len }, value, Reason::Step)?;
            let to = Range { start, len }.of(&joined, element);
            self.queue(device)?.copy(&from.place(), &to.place(), to.bytes)?;
            start += len;
        }
        Ok(Value::stored(joined, element))
    }

    /// Some of a value's elements in a buffer of their own, which does not keep the rest alive.
    pub fn excerpt(&mut self, domain: Domain, value: &Value, range: Range) -> Attempt<Value> {
        let span = range.of(&self.store(domain, value, Reason::Step)?, value.element());
        Ok(Value::stored(self.duplicate(domain.device, &span)?, value.element()))
    }
}
