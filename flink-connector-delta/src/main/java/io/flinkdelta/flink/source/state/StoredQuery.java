package io.flinkdelta.flink.source.state;

import io.flinkdelta.delta.scan.spec.FilterFingerprint;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import java.time.ZoneId;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The settings other than the columns that determined a job's rows. A job with other settings cannot always continue
 * from the state.
 *
 * @param table the root of the table, without credentials. It only describes the state, since a table may be moved
 * @param writerZone see {@link ScanSpec#writerZone}
 */
@Internal
public record StoredQuery(
        String table, FilterFingerprint filter, @Nullable ZoneId writerZone) {
    public static StoredQuery of(ScanSpec spec) {
        return new StoredQuery(spec.table().root().toString(), spec.pushdowns().fingerprint(), spec.writerZone());
    }
}
