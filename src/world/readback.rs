//! Data on its way from the device, and the ways to get it: by asking, by waiting, or as a future.

use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::task::{Context, Poll, Waker};

use super::World;
use crate::gpu::block_on;
use crate::model::{Error, Result};

/// Data on its way from the device. It shows the world as it was when asked, whatever is queued afterwards.
///
/// ```
/// use tumble::{Body, Settings, Shape, World};
///
/// let mut world = World::new(Settings::default())?;
/// world.spawn(Body::dynamic(Shape::sphere(0.5)))?;
/// world.step()?;
/// let after_one_step = world.read_states()?;
/// world.step()?;
/// assert_eq!(after_one_step.step(), 1);
/// let speed = after_one_step.wait(&mut world)?[0].velocity.length();
/// assert!((speed - 9.81 / 60.0).abs() < 1e-6);
/// # Ok::<(), tumble::Error>(())
/// ```
///
/// It is also a future, for a task that runs beside your frame loop. It completes during the call in which its world
/// takes in the data, so something must go on stepping or polling that world. A task that holds the world itself
/// awaits [`wait_async`](Self::wait_async) instead.
#[derive(Debug)]
#[must_use]
pub struct Readback<T> {
    step: u64,
    world: u64,
    inbox: Arc<Mutex<Inbox<T>>>,
}

#[derive(Debug)]
enum Inbox<T> {
    Awaited(Option<Waker>),
    Arrived(Result<T>),
    Taken,
}

/// The world's end of a [`Readback`].
pub(super) struct Sender<T>(Weak<Mutex<Inbox<T>>>);

fn lock<T>(inbox: &Mutex<Inbox<T>>) -> MutexGuard<'_, Inbox<T>> {
    inbox.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Sender<T> {
    /// `outcome` is only worked out if the readback is still there and still waiting.
    pub fn send(&self, outcome: impl FnOnce() -> Result<T>) {
        let Some(inbox) = self.0.upgrade() else { return };
        let mut inbox = lock(&inbox);
        let Inbox::Awaited(waker) = &mut *inbox else { return };
        let waker = waker.take();
        *inbox = Inbox::Arrived(outcome());
        drop(inbox);
        waker.into_iter().for_each(Waker::wake);
    }
}

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        self.send(|| Err(Error::invalid("readback", "has lost its world: keep the world until the data has arrived")));
    }
}

fn already_taken() -> Error {
    Error::invalid("readback", "was already taken: ask the world again")
}

impl<T> Readback<T> {
    pub(super) fn channel(step: u64, world: u64) -> (Self, Sender<T>) {
        let inbox = Arc::new(Mutex::new(Inbox::Awaited(None)));
        let sender = Sender(Arc::downgrade(&inbox));
        (Self { step, world, inbox }, sender)
    }

    /// The number of steps that come before the data.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// The data, if it has arrived and has not been taken. It does not wait for the device.
    pub fn try_take(&mut self, world: &mut World) -> Result<Option<T>> {
        if world.identity != self.world {
            return Err(Error::invalid("readback", "belongs to another world: pass the one that made it"));
        }
        let polled = world.poll();
        // Data from before a failure is still good.
        self.take(None).map_or(polled.map(|()| None), |outcome| outcome.map(Some))
    }

    /// Waits for the data.
    pub fn wait(self, world: &mut World) -> Result<T> {
        block_on(self.wait_async(world))
    }

    /// As [`wait`](Self::wait), without blocking the thread. It works with any executor.
    ///
    /// ```
    /// use tumble::{Body, Settings, Shape, World};
    ///
    /// async fn height(world: &mut World) -> tumble::Result<f64> {
    ///     Ok(world.read_states()?.wait_async(world).await?[0].position.y)
    /// }
    ///
    /// let mut world = World::new(Settings::default())?;
    /// world.spawn(Body::dynamic(Shape::sphere(0.5)).at([0.0, 2.0, 0.0]))?;
    /// assert_eq!(pollster::block_on(height(&mut world))?, 2.0);
    /// # Ok::<(), tumble::Error>(())
    /// ```
    pub async fn wait_async(mut self, world: &mut World) -> Result<T> {
        loop {
            if let Some(value) = self.take_once(world)? {
                return Ok(value);
            }
            // Any other failure stays with the world, and the next try reports it.
            if let Err(error @ (Error::NotSubmitted | Error::WouldBlock)) = world.wait_for_oldest().await {
                return Err(error);
            }
        }
    }

    /// As [`try_take`](Self::try_take), but asking for data that has been taken is an error.
    fn take_once(&mut self, world: &mut World) -> Result<Option<T>> {
        let value = self.try_take(world)?;
        if value.is_none() && self.is_taken() { Err(already_taken()) } else { Ok(value) }
    }

    fn is_taken(&self) -> bool {
        matches!(*lock(&self.inbox), Inbox::Taken)
    }

    /// If it has not arrived, `waker` is woken when it does.
    fn take(&self, waker: Option<&Waker>) -> Option<Result<T>> {
        let mut inbox = lock(&self.inbox);
        match std::mem::replace(&mut *inbox, Inbox::Taken) {
            Inbox::Arrived(outcome) => return Some(outcome),
            Inbox::Awaited(earlier) => *inbox = Inbox::Awaited(waker.cloned().or(earlier)),
            Inbox::Taken => {}
        }
        None
    }
}

impl<T> Future for Readback<T> {
    type Output = Result<T>;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<T>> {
        match self.take(Some(context.waker())) {
            Some(outcome) => Poll::Ready(outcome),
            None if self.is_taken() => Poll::Ready(Err(already_taken())),
            None => Poll::Pending,
        }
    }
}
