// Appends an event. It keeps counting past the end of the buffer, so that the host knows how much to grow it.

var<storage, read_write> events: array<Touch>;
var<storage, read_write> control: AtomicControl;

fn report(touch: Touch) {
    let place = atomicAdd(&control.events, 1u);
    if place < params.event_capacity {
        events[place] = touch;
    }
}
