package io.flinkdelta.flink.source.enumerator;

import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.DynamicFilteringInfo;

/** Reads what Flink sends a scan about the other side of a join. */
@Internal
public interface DynamicFilterDecoder extends Serializable {
    JoinKeyFilter decode(DynamicFilteringInfo sent);
}
