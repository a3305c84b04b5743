package io.flinkdelta.flink.source.enumerator;

import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.DynamicFilteringInfo;

/** Decodes the join keys that Flink sends to a scan for dynamic partition pruning. */
@Internal
public interface DynamicFilterDecoder extends Serializable {
    JoinKeyFilter decode(DynamicFilteringInfo sent);
}
