package io.flinkdelta.format.variant.shredding;

import static io.flinkdelta.format.variant.shredding.Scalar.pick;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.read.SliceReader;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Values;
import io.flinkdelta.testing.VariantTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random documents go into one file unshredded, and into others under random shredding schemas. Random views and
 * paths must give the same rows and count the same mismatches in each. The seed is the test's name.
 */
class LayoutTest {
    private static final int LAYOUTS = 3;
    private static final int PATHS = 4;

    @TempDir
    Path folder;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 100));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void viewsAndPathsDoNotDependOnTheLayout(long seed) throws IOException {
        Random random = new Random(seed * 7919);
        Template template = Template.random(random, 3);
        List<Object> documents = documents(random, template);
        write(
                VariantTable.create(folder),
                random,
                template,
                documents.stream().map(LayoutTest::encode).toList());

        List<VariantPath> paths = new ArrayList<>();
        Map<String, VariantPath> sources = new HashMap<>();
        StringJoiner columns = new StringJoiner(", ", "ROW<", ">");
        for (int i = 0; i < PATHS + 3; i++) {
            List<VariantPath.Step> steps = new ArrayList<>();
            String type = i == 0
                    ? "VARIANT"
                    : i == 1 ? "STRING" : (i == 2 ? template : template.descend(random, steps)).view(random);
            columns.add("c" + i + " " + type);
            paths.add(new VariantPath(steps));
            sources.put("c" + i, VariantPath.parse(".v" + paths.get(i)));
        }
        RowType ddl = (RowType) Scans.type(columns.toString());

        // Read together, the columns share what they decode. Read alone, each skips the Parquet columns of the others.
        List<List<Integer>> projections = new ArrayList<>();
        projections.add(IntStream.range(0, paths.size()).boxed().toList());
        IntStream.range(2, paths.size()).forEach(column -> projections.add(List.of(column)));
        for (List<Integer> projection : projections) {
            assertEveryFileGives(
                    Scans.spec(
                            folder,
                            ddl,
                            sources,
                            projection.stream().map(List::of).toList()),
                    RowType.of(projection.stream().map(ddl::getTypeAt).toArray(LogicalType[]::new)),
                    documents,
                    random.nextBoolean() ? 0 : random.nextInt(documents.size()),
                    (contract, document) -> projection.stream()
                            .map(i -> paths.get(i).isEmpty()
                                    ? contract.convertColumn(document, ddl.getTypeAt(i))
                                    : contract.convert(
                                            ReferenceConversions.follow(document, paths.get(i)), ddl.getTypeAt(i)))
                            .toList());
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void norDoViewsInsideAnArray(long seed) throws IOException {
        Random random = new Random(seed * 104_729);
        Template template = Template.random(random, 3);
        List<Object> documents = documents(random, template);
        List<Object> arrays = new ArrayList<>();
        for (int from = 0, to; from < documents.size(); from = to) {
            to = Math.min(documents.size(), from + random.nextInt(5));
            arrays.add(to == from && random.nextBoolean() ? null : documents.subList(from, to));
        }
        write(
                VariantTable.createOfArrays(folder),
                random,
                template,
                arrays.stream()
                        .map(array -> array == null
                                ? null
                                : ((List<?>) array)
                                        .stream().map(LayoutTest::encode).toList())
                        .toList());

        LogicalType element = Scans.type(template.view(random));
        RowType ddl = RowType.of(new LogicalType[] {new ArrayType(element)}, new String[] {"v"});
        assertEveryFileGives(
                Scans.spec(folder, ddl, Map.of(), List.of(List.of(0))),
                ddl,
                arrays,
                random.nextInt(arrays.size()),
                (contract, array) -> Collections.singletonList(
                        array == null
                                ? null
                                : ((List<?>) array)
                                        .stream()
                                                .map(each -> contract.convertColumn(each, element))
                                                .toList()));
    }

    /** With little noise, a {@code value} column is first needed many batches in. */
    private static List<Object> documents(Random random, Template template) {
        double noise = pick(random, List.of(0.0, 0.002, 0.1, 0.3));
        return Stream.generate(() -> random.nextDouble() < noise ? null : template.document(random, noise))
                .limit(pick(random, List.of(1, 100, 100, 900)))
                .toList();
    }

    private static Object encode(Object document) {
        return document == null ? null : Documents.encode(document);
    }

    private static void write(VariantTable table, Random random, Template template, List<?> rows) throws IOException {
        table.with(builder -> builder.withDictionaryEncoding(random.nextBoolean())
                .withWriterVersion(pick(random, List.of(WriterVersion.values())))
                .withPageRowCountLimit(pick(random, List.of(37, 20_000)))
                .withRowGroupRowCountLimit(pick(random, List.of(250, 20_000))));
        table.add(VariantTable.UNSHREDDED, rows);
        for (int i = 0; i < LAYOUTS; i++) {
            table.add(VariantTable.shredded(template.layout(random)), rows);
        }
    }

    private static void assertEveryFileGives(
            ScanSpec spec,
            RowType produced,
            List<Object> stored,
            int firstRow,
            BiFunction<ReferenceConversions, Object, List<Object>> toRow)
            throws IOException {
        ReferenceConversions contract = new ReferenceConversions();
        List<List<Object>> expected = stored.stream()
                .skip(firstRow)
                .map(row -> toRow.apply(contract, row))
                .toList();
        List<FileSlice> files = Scans.files(spec);
        assertThat(files).hasSize(LAYOUTS + 1);

        // One batch serves all the files, as it does in a reader.
        RowBatch batch =
                new RowBatch(spec.snapshot().binding(), spec.pushdowns().filter());
        for (FileSlice file : files) {
            String what = spec.snapshot().binding().describeOutputs() + " of "
                    + file.file().path();
            Counter mismatches = new SimpleCounter();
            Iterator<List<Object>> next = expected.iterator();
            try (SliceReader reader =
                    new SliceReader(Scans.context(spec, mismatches), spec.snapshot(), file, firstRow)) {
                while (reader.read(batch)) {
                    for (int n = 0; n < batch.size(); n++) {
                        assertThat(Values.ofRow(batch.row(n), produced))
                                .as("row %d, %s", batch.rowIndex(n), what)
                                .isEqualTo(next.next());
                    }
                }
            }
            assertThat(next).as(what).isExhausted();
            assertThat(mismatches.getCount()).as("mismatches in %s", what).isEqualTo(contract.mismatches);
        }
    }
}
