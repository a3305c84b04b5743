package io.flinkdelta.state;

import io.flinkdelta.split.FilterIdentity;
import io.flinkdelta.split.ScanSpec;
import java.time.ZoneId;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What decided a job's rows, apart from its columns. A job with other values cannot always go on from its state.
 *
 * @param writerZone see {@link ScanSpec#writerZone}
 */
@Internal
public record StoredQuery(FilterIdentity filter, @Nullable ZoneId writerZone) {
    public static StoredQuery of(ScanSpec spec) {
        return new StoredQuery(spec.request().identity(), spec.writerZone());
    }
}
