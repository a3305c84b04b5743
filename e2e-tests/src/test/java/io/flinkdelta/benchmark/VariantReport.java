package io.flinkdelta.benchmark;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;

/** Writes the files, runs the Variant benchmarks, and prints their ratios. */
public final class VariantReport {
    private final Map<String, RunResult> results = new HashMap<>();

    private VariantReport() {}

    /** Takes the folder for the files. */
    public static void main(String[] arguments) throws IOException, RunnerException {
        System.setProperty(Layout.FOLDER, arguments[0]);
        for (Layout layout : Layout.values()) {
            EventWriter.write(layout);
        }
        VariantReport report = new VariantReport();
        new Runner(Harness.options(arguments[0])
                        .include(FileToRows.class.getName())
                        .include(Extraction.class.getName())
                        .forks(3)
                        .build())
                .run()
                .forEach(report::add);
        report.print();
    }

    private void add(RunResult result) {
        BenchmarkParams run = result.getParams();
        String method = run.getBenchmark().replaceFirst(".*\\.", "");
        results.put(key(method, run.getParam("layout"), run.getParam("operation")), result);
    }

    private static String key(String method, Object layout, Object operation) {
        return method + " " + layout + " " + operation;
    }

    private double millis(String method, Layout layout, Operation operation) {
        return results.get(key(method, layout, operation)).getPrimaryResult().getScore();
    }

    /** The mean time of one read of a layout. */
    private double millis(Layout layout, Operation operation) {
        RunResult result = results.get(key("round", null, operation));
        double nanos = result.getSecondaryResults()
                .get(layout.name().toLowerCase(Locale.ROOT))
                .getScore();
        double rounds = result.getSecondaryResults().get("rounds").getScore();
        return nanos / 1e6 / rounds / (layout == Layout.UNSHREDDED ? 1 : FileToRows.TURNS);
    }

    private double bytesPerRow(String method, Layout layout, Operation operation) {
        return Harness.allocatedBytes(results.get(key(method, layout, operation))) / Events.ROWS;
    }

    private void print() {
        System.out.printf("%nFrom file to rows, ms%n");
        System.out.println("operation    plain shredded unshredded  shredded/plain  unshredded/shredded");
        for (Operation operation : Operation.values()) {
            double plain = millis(Layout.PLAIN, operation);
            double shredded = millis(Layout.SHREDDED, operation);
            double unshredded = millis(Layout.UNSHREDDED, operation);
            System.out.printf(
                    "%-9s %8.1f %8.1f %10.1f %15.2f %20.1f%n",
                    operation, plain, shredded, unshredded, shredded / plain, unshredded / shredded);
        }
        System.out.printf("%nExtraction alone, ms%n");
        System.out.println("operation shredded unshredded  unshredded/shredded  unshredded bytes/row");
        for (Operation operation : List.of(Operation.ONE, Operation.THREE, Operation.FILTER)) {
            double shredded = millis("views", Layout.SHREDDED, operation);
            double unshredded = millis("views", Layout.UNSHREDDED, operation);
            System.out.printf(
                    "%-9s %8.2f %10.1f %20.1f %21.2f%n",
                    operation,
                    shredded,
                    unshredded,
                    unshredded / shredded,
                    bytesPerRow("views", Layout.UNSHREDDED, operation));
        }
        System.out.printf(
                "ONE through parquet-java's Variant: %.1f ms, %.0f bytes/row%n",
                millis("library", null, null), bytesPerRow("library", null, null));
    }
}
