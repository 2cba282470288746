//! The allocator behind `Vec`, `String` and `Box`. Rust's usual one needs a memory that can grow.
//!
//! The heap is all that lies between the statics and the end of memory. Its free parts form a
//! list, in order of address, and an allocation takes the end of the first one that it fits in.
use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;

const MEMORY_SIZE: usize = 65536;
/// Every size and address is a multiple of this, so any free part has room for its `Gap`.
const UNIT: usize = std::mem::size_of::<Gap>();

/// The start of a free part.
struct Gap {
    size: Cell<usize>,
    next: Cell<Option<&'static Gap>>,
}

impl Gap {
    fn start(&self) -> usize {
        self as *const Gap as usize
    }

    fn end(&self) -> usize {
        self.start() + self.size.get()
    }

    fn join_next(&self) {
        if let Some(next) = self.next.get().filter(|next| next.start() == self.end()) {
            self.size.set(self.size.get() + next.size.get());
            self.next.set(next.next.get());
        }
    }
}

struct Heap {
    /// An empty gap that leads to the others.
    head: Gap,
    is_ready: Cell<bool>,
}

// A cart has only one thread.
unsafe impl Sync for Heap {}

#[global_allocator]
static HEAP: Heap = Heap {
    head: Gap {
        size: Cell::new(0),
        next: Cell::new(None),
    },
    is_ready: Cell::new(false),
};

fn round_up(size: usize) -> usize {
    (size + UNIT - 1) & !(UNIT - 1)
}

impl Heap {
    unsafe fn release(&self, start: usize, end: usize) {
        if start >= end {
            return;
        }
        let mut before = &self.head;
        while let Some(gap) = before.next.get().filter(|gap| gap.start() < start) {
            before = gap;
        }
        let gap = start as *mut Gap;
        gap.write(Gap {
            size: Cell::new(end - start),
            next: before.next.clone(),
        });
        before.next.set(Some(&*gap));
        (*gap).join_next();
        before.join_next();
    }
}

unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        extern "C" {
            static __heap_base: u8;
        }
        if !self.is_ready.replace(true) {
            let base = std::ptr::addr_of!(__heap_base) as usize;
            self.release(round_up(base), MEMORY_SIZE);
        }
        let size = round_up(layout.size());
        let mut before = &self.head;
        while let Some(gap) = before.next.get() {
            let (first, end) = (gap.start(), gap.end());
            let start = end.saturating_sub(size) & !(layout.align() - 1);
            if start >= first {
                before.next.set(gap.next.get());
                self.release(first, start);
                self.release(start + size, end);
                return start as *mut u8;
            }
            before = gap;
        }
        crate::wasm4::trace_utf8("out of memory");
        null_mut()
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        self.release(start as usize, start as usize + round_up(layout.size()));
    }
}
