package io.flinkdelta.flink.source;

import io.flinkdelta.delta.scan.spec.ScanSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.lineage.LineageDataset;
import org.apache.flink.streaming.api.lineage.LineageDatasetFacet;
import org.apache.flink.streaming.api.lineage.SourceLineageVertex;

/**
 * Describes a scan to a job's lineage listeners. The dataset is named as OpenLineage names a folder, but in SQL Flink
 * replaces the name with the table's identifier.
 */
record DeltaLineageVertex(List<LineageDataset> datasets, Boundedness boundedness) implements SourceLineageVertex {
    private record Dataset(String namespace, String name, Map<String, LineageDatasetFacet> facets)
            implements LineageDataset {}

    /** The facet is a map, so that a listener can read it without the connector's classes. */
    private static final class Facet extends TreeMap<String, String> implements LineageDatasetFacet {
        private static final long serialVersionUID = 1L;

        @Override
        public String name() {
            return "delta";
        }
    }

    static DeltaLineageVertex of(ScanSpec spec, Boundedness boundedness) {
        Facet facet = new Facet();
        facet.put("location", spec.table().root().toString());
        facet.put("tableId", spec.snapshot().tableId());
        facet.put("version", Long.toString(spec.snapshot().version()));
        String name = spec.table().root().isLocal()
                ? spec.table().root().path()
                : spec.table().root().path().substring(1);
        return new DeltaLineageVertex(
                List.of(new Dataset(spec.table().root().storeName(), name, Map.of(facet.name(), facet))), boundedness);
    }
}
