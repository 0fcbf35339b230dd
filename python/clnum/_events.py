"""Keeps an array's list of events short. pyopencl's `add_event` does that by waiting, which a call must not."""
import pyopencl as cl

_COMPLETE = cl.command_execution_status.COMPLETE


def _remove(events: list[cl.Event], event: cl.Event) -> None:
    try:
        events.remove(event)
    except ValueError:  # another thread was first
        pass


def replace_events(events: list[cl.Event], covered: list[cl.Event], done: cl.Event) -> None:
    """Puts `done` in the place of the events that it has waited for."""
    events.append(done)
    for event in covered:
        # The event of a transfer from the host is of a subclass, and waits when it is dropped.
        if type(event) is cl.Event or event.command_execution_status == _COMPLETE:
            _remove(events, event)


def drop_complete(events: list[cl.Event]) -> None:
    for event in events[:]:
        if event.command_execution_status == _COMPLETE:
            _remove(events, event)
