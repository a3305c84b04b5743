package io.flinkdelta.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.discovery.CommitTimes;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.testing.FaultyStore;
import io.flinkdelta.testing.LocalJob;
import io.flinkdelta.testing.Scans;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A query from planning to its last row. A step that the storage fails is repeated, as a user or Flink would. */
final class Query {
    private final Kind kind;
    private final FaultyStore store;
    private final DeltaTable table;
    private final long lastVersion;
    private long shown;
    private LocalJob job;
    private int failures;

    enum Kind {
        NEWEST,
        /** Reads the version at the last commit's time, which needs the times of all commits. */
        BY_TIME,
        /** The first snapshot, and the changes of the commits as they appear two at a time. */
        STREAM
    }

    Query(Kind kind, FaultyStore store, DeltaTable table, long lastVersion) throws IOException {
        this.kind = kind;
        this.store = store;
        this.lastVersion = lastVersion;
        this.table = table;
        shown = kind == Kind.STREAM ? 1 : Long.MAX_VALUE;
        store.showUpTo(shown);
    }

    /** The argument runs after each failure, to end an outage. */
    Query run(Runnable afterFailure) throws IOException {
        while (true) {
            try {
                job = job != null ? job : plan();
                job.resume(this::showMore);
                return this;
            } catch (IOException e) {
                if (++failures > 20) {
                    throw e;
                }
                afterFailure.run();
            }
        }
    }

    private void showMore() {
        assertThat(shown).as("the version at which the stream waits in vain").isLessThan(lastVersion + 50);
        shown += 2;
        store.showUpTo(shown);
    }

    private LocalJob plan() throws IOException {
        DeltaLog log = new DeltaLog(table);
        Snapshot snapshot = log.snapshot(log.newestVersion());
        if (kind == Kind.STREAM) {
            ScanSpec spec = Scans.stream(
                    table, new ScanStart.WithSnapshot(1), ScanEnd.atVersion(lastVersion), OnChange.CHANGELOG, false);
            return new LocalJob(spec, snapshot.schema());
        } else if (kind == Kind.BY_TIME) {
            CommitTimes times = log.times(snapshot);
            snapshot = log.snapshot(times.lastAtOrBefore(times.last()));
        }
        return new LocalJob(Scans.spec(table, snapshot.version(), 128 << 20), snapshot.schema());
    }

    int failures() {
        return failures;
    }

    /** Returns the rows, including those that were delivered before an error. */
    List<LocalJob.Emitted> rows() {
        return job == null ? List.of() : job.committed();
    }

    Map<List<Object>, Long> net() {
        return job.net();
    }
}
