package io.flinkdelta.flink.source.runtime;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.io.ServiceException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.FlinkRuntimeException;

/** Decides what a failure does to the job. */
@Internal
public final class JobFailures {
    private JobFailures() {}

    /**
     * Makes a {@link DeltaReadException} or a catalog's final answer end the job, because Flink's default strategy would restart it for ever. Any
     * other failure is left to the restart strategy.
     */
    public static RuntimeException toJobFailure(Throwable failure) {
        return failure instanceof DeltaReadException || ServiceException.is(ServiceException.Kind.FINAL, failure)
                ? new SuppressRestartsException(failure)
                : new FlinkRuntimeException(failure);
    }
}
