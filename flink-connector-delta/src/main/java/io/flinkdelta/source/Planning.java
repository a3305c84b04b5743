package io.flinkdelta.source;

import io.flinkdelta.log.TableIdentity;
import io.flinkdelta.plan.FilePlanner;
import io.flinkdelta.plan.JoinKeys;
import io.flinkdelta.plan.Outlook;
import io.flinkdelta.plan.Position;
import io.flinkdelta.plan.Step;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Split;
import io.flinkdelta.state.EnumeratorState;
import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the planner on Flink's worker thread, one step at a time, and knows where that has got to. A step's files are
 * adopted together with its position, so a Flink checkpoint never holds a position without the files before it. The
 * coordinator thread owns this.
 */
final class Planning implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Planning.class);

    private final SplitEnumeratorContext<Split> context;
    private final ScanSpec spec;
    private final EnumeratorState start;
    private final EnumeratorMetrics metrics;
    private final Consumer<Step> adopter;

    private final Interruptible work = new Interruptible();
    private JoinKeys joinKeys = JoinKeys.ANY;
    private @Nullable FilePlanner planner;
    private TableIdentity identity;
    private Position position;
    private Outlook outlook;
    private boolean isBusy;
    private boolean isPollDue;
    private boolean isLogChecked;

    Planning(
            SplitEnumeratorContext<Split> context,
            ScanSpec spec,
            EnumeratorState start,
            EnumeratorMetrics metrics,
            Consumer<Step> adopter) {
        this.context = context;
        this.spec = spec;
        this.start = start;
        this.metrics = metrics;
        this.adopter = adopter;
        identity = start.identity();
        position = start.position();
        outlook = Outlook.unknown(spec.snapshot().version());
        isLogChecked = spec.course() == null;
    }

    TableIdentity identity() {
        return identity;
    }

    Position position() {
        return position;
    }

    Outlook outlook() {
        return outlook;
    }

    /** False until a stream's first step has seen that the log is still that of its table. */
    boolean isLogChecked() {
        return isLogChecked;
    }

    /** It counts only before the first step. */
    void pruneBy(JoinKeys keys) {
        joinKeys = keys;
    }

    void requestPoll() {
        isPollDue = true;
    }

    /** Begins a step if one is wanted. Takes whether the queue has room for more files. */
    void advance(boolean hasRoom) {
        boolean isWanted = isPollDue
                || !isLogChecked
                || outlook.isScouting()
                || (hasRoom && outlook.ahead() == Outlook.Ahead.FILES);
        if (isWanted && !isBusy && outlook.ahead() != Outlook.Ahead.END) {
            boolean polls = isPollDue;
            isBusy = true;
            isPollDue = false;
            FilePlanner started = planner != null ? planner : newPlanner();
            planner = started;
            context.callAsync(() -> work.run(() -> started.next(polls, hasRoom)), (step, failure) -> {
                if (failure != null) {
                    throw Failures.toJobFailure(failure);
                }
                step.ifPresent(this::adopt);
            });
        }
    }

    private FilePlanner newPlanner() {
        return new FilePlanner(
                spec,
                start.snapshot(),
                identity,
                joinKeys,
                position,
                Objects.requireNonNullElse(start.impliedEnd(), spec.lastVersion()));
    }

    /** After a failure or a fault it stays busy: the planner has lost files, and must not be asked again. */
    private void adopt(Step step) {
        metrics.count(step);
        if (position.isInSnapshot() && !step.position().isInSnapshot()) {
            LOG.info(
                    "Planned version {} of the Delta table at {}. {}",
                    position.version(),
                    spec.table(),
                    metrics.describeFiles());
        }
        identity = step.identity();
        position = step.position();
        outlook = step.outlook();
        isLogChecked = true;
        isBusy = step.fault() != null;
        adopter.accept(step);
    }

    @Override
    public void close() throws IOException {
        work.stop();
        if (planner != null) {
            planner.close();
        }
    }
}
