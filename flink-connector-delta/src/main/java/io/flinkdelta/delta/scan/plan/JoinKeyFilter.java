package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.common.types.Constant;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** Filters partitions by the keys on the other side of a join. */
@Internal
public interface JoinKeyFilter {
    JoinKeyFilter ANY = partitionValues -> true;

    /**
     * False only if no row of the partition can find a match. The values are those of the binding's partition columns.
     */
    boolean mayMatch(List<Constant> partitionValues);
}
