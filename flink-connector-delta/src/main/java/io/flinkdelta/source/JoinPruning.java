package io.flinkdelta.source;

import io.flinkdelta.plan.JoinKeys;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.DynamicFilteringInfo;

/** Reads what Flink sends a scan about the other side of a join. */
@Internal
public interface JoinPruning extends Serializable {
    JoinKeys keysOf(DynamicFilteringInfo sent);
}
