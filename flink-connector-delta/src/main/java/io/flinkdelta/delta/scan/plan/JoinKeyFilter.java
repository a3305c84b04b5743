package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.common.types.Constant;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The keys that the other side of a join has. */
@Internal
public interface JoinKeyFilter {
    JoinKeyFilter ANY = partitionValues -> true;

    /** False only if no row of the partition finds a match. Takes the values of the binding's partition columns. */
    boolean mayMatch(List<Constant> partitionValues);
}
