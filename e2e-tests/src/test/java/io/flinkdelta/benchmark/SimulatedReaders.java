package io.flinkdelta.benchmark;

import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.source.DeltaScanSource;
import io.flinkdelta.flink.source.runtime.Execution;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkAlignmentParams;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.apache.flink.runtime.executiongraph.ExecutionGraphID;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.messages.Acknowledge;
import org.apache.flink.runtime.metrics.groups.InternalOperatorCoordinatorMetricGroup;
import org.apache.flink.runtime.operators.coordination.CoordinatorStoreImpl;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.runtime.scheduler.strategy.ExecutionVertexID;
import org.apache.flink.runtime.source.coordinator.SourceCoordinatorProvider;
import org.apache.flink.runtime.source.event.AddSplitEvent;
import org.apache.flink.runtime.source.event.NoMoreSplitsEvent;
import org.apache.flink.runtime.source.event.ReaderRegistrationEvent;
import org.apache.flink.runtime.source.event.RequestSplitEvent;

/**
 * Readers of a batch job that ask for the next split as soon as they have one. The enumerator runs in Flink's own
 * coordinator, which serializes each split. There is no network.
 */
final class SimulatedReaders implements AutoCloseable {
    private final int count;
    private final OperatorCoordinator coordinator;

    /** Each is a {@link Sent}, or the failure of the job. */
    private final BlockingQueue<Object> inbox = new LinkedBlockingQueue<>();

    private record Sent(int reader, OperatorEvent event) {}

    SimulatedReaders(ScanSpec spec, int count) throws Exception {
        this.count = count;
        DeltaScanSource source =
                new DeltaScanSource(spec, new SourceRuntimeConfig(Execution.BATCH, null, null, null), null);
        OperatorID id = new OperatorID();
        coordinator = new SourceCoordinatorProvider<>(
                        "delta", id, source, 1, WatermarkAlignmentParams.WATERMARK_ALIGNMENT_DISABLED, null)
                .getCoordinator(context(id));
    }

    /** A proxy, since the interface grows with each Flink version. */
    private OperatorCoordinator.Context context(OperatorID id) {
        ClassLoader loader = getClass().getClassLoader();
        Map<String, Object> answers = Map.of(
                "getJobID",
                new JobID(),
                "getOperatorId",
                id,
                "metricGroup",
                new InternalOperatorCoordinatorMetricGroup(new UnregisteredMetricsGroup()),
                "currentParallelism",
                count,
                "getUserCodeClassloader",
                loader,
                "getCoordinatorStore",
                new CoordinatorStoreImpl(),
                "isConcurrentExecutionAttemptsSupported",
                false);
        return (OperatorCoordinator.Context) Proxy.newProxyInstance(
                loader,
                new Class<?>[] {OperatorCoordinator.Context.class},
                (proxy, method, arguments) ->
                        method.getName().equals("failJob") ? inbox.add(arguments[0]) : answers.get(method.getName()));
    }

    /** Returns how many splits there were. */
    long takeAll() throws Exception {
        coordinator.start();
        for (int reader = 0; reader < count; reader++) {
            coordinator.executionAttemptReady(reader, 0, new Gateway(reader));
            coordinator.handleEventFromOperator(reader, 0, new ReaderRegistrationEvent(reader, "localhost"));
            coordinator.handleEventFromOperator(reader, 0, new RequestSplitEvent());
        }
        long splits = 0;
        for (int finished = 0; finished < count; ) {
            Object message = inbox.take();
            if (!(message instanceof Sent sent)) {
                throw new IllegalStateException((Throwable) message);
            } else if (sent.event() instanceof AddSplitEvent) {
                splits++;
                coordinator.handleEventFromOperator(sent.reader(), 0, new RequestSplitEvent());
            } else if (sent.event() instanceof NoMoreSplitsEvent) {
                finished++;
            }
        }
        return splits;
    }

    private final class Gateway implements OperatorCoordinator.SubtaskGateway {
        private final ExecutionAttemptID attempt;

        Gateway(int reader) {
            attempt =
                    new ExecutionAttemptID(new ExecutionGraphID(), new ExecutionVertexID(new JobVertexID(), reader), 0);
        }

        @Override
        public CompletableFuture<Acknowledge> sendEvent(OperatorEvent event) {
            inbox.add(new Sent(getSubtask(), event));
            return CompletableFuture.completedFuture(Acknowledge.get());
        }

        @Override
        public ExecutionAttemptID getExecution() {
            return attempt;
        }

        @Override
        public int getSubtask() {
            return attempt.getSubtaskIndex();
        }
    }

    @Override
    public void close() throws Exception {
        coordinator.close();
    }
}
