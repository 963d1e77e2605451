"""The way back from a clock that ran ahead."""

from offblock.base import clock
from offblock.base.home import Home
from offblock.ingest import poll_state
from offblock.ingest.sources import all_services
from offblock.records import lock, predictions, pulls, rewinds
from offblock.warehouse import work


def rewind(home: Home) -> int:
    """Set aside the issues and pulls dated after now, and return how many.

    The models need nothing: one trained as of a later time never serves an earlier one.
    """
    with lock.writer(home, "offblock rewind"):
        now = clock.now()
        issues = [issue.path for issue in predictions.ahead_of_the_clock(home)]
        folder, today = pulls.root(home, is_simulated=False), f"{now:%Y-%m-%d}"
        files = [
            *(p for p in pulls.packed_days(folder) if p.stem >= today),
            *pulls.loose_files(folder),
        ]
        stored = (pull for path in files for pull in pulls.read_file(path))
        ahead = {pull.pull_id for pull in stored if pull.started_at > now + clock.SLACK}
        if pull_ids := ahead - rewinds.pull_ids(home):
            for source in all_services():
                state = poll_state.read(home, source)
                poll_state.write(home, source, state.model_copy(update={"held_until": None}))
        if issues or pull_ids:
            # It mirrors the issues, so it goes first.
            work.discard(home)
            rewinds.add(home, issues, pull_ids)
        return len(issues) + len(pull_ids)
