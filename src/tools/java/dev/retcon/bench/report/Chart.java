package dev.retcon.bench.report;

import dev.retcon.bench.Contender;
import dev.retcon.bench.workload.Workload;
import java.util.Map;

/** The rates as a bar chart in SVG: a group for each workload, a bar for each median and a line for each range. */
public final class Chart {
    private static final int WIDTH = 720;
    private static final int BARS_START = 180;
    private static final int LONGEST_BAR = 410;
    private static final int TOP = 44;
    private static final int ROW = 22;
    private static final int GAP = 14;
    private static final Map<Contender, String> COLORS = Map.of(
            Contender.RETCON,
            "#0b6bcb",
            Contender.FIRST_RUN,
            "#7db4ec",
            Contender.RELEASE,
            "#5b7a99",
            Contender.PASS_THROUGH,
            "#b4bcc6",
            Contender.FLINK_SQL,
            "#e08a1e",
            Contender.KAFKA_STREAMS,
            "#8a5cc2");
    private static final String PAGE = """
            <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %1$d %2$d" role="img"
                 font-family="sans-serif" font-size="13" fill="#1f2328">
            <title>Events per second by workload and contender</title>
            <rect width="100%%" height="100%%" fill="#fff"/>
            <text x="12" y="24" font-size="15" font-weight="bold">Events per second</text>
            %s</svg>
            """;
    private static final String GROUP = """
            <text x="12" y="%d" font-weight="bold">%s</text>
            """;
    private static final String NAME = """
            <text x="%d" y="%d" text-anchor="end">%s</text>
            """;
    private static final String BAR = """
            <rect x="%d" y="%d" width="%.1f" height="16" fill="%s"/><path d="M%.1f %dH%.1f" stroke="#1f2328"/>
            """;
    private static final String FIGURE = """
            <text x="%.1f" y="%d">%s</text>
            """;

    private final StringBuilder shapes = new StringBuilder();
    private final double pixelsPerEvent;
    private int y = TOP;

    private Chart(double highestRate) {
        this.pixelsPerEvent = LONGEST_BAR / highestRate;
    }

    public static String svg(Map<Workload, Map<Contender, Result>> results) {
        Chart chart = new Chart(results.values().stream()
                .flatMap(byContender -> byContender.values().stream())
                .filter(Result::hasFigure)
                .mapToDouble(Result::highest)
                .max()
                .orElse(1));
        results.forEach(chart::addGroup);
        return Report.text(PAGE, WIDTH, chart.y, chart.shapes);
    }

    private void addGroup(Workload workload, Map<Contender, Result> byContender) {
        add(GROUP, baseline(), workload);
        byContender.forEach(this::addBar);
        y += GAP;
    }

    private void addBar(Contender contender, Result result) {
        add(NAME, BARS_START - 8, baseline(), contender.title());
        if (result.hasFigure()) {
            double width = result.median() * pixelsPerEvent;
            add(BAR, BARS_START, y, width, COLORS.get(contender), x(result.lowest()), y + 8, x(result.highest()));
            String ending = result.has(Run.Ending.CUT_OFF) ? ", cut off" : "";
            add(FIGURE, x(result.highest()) + 6, baseline(), Report.text("%,.0f%s", result.median(), ending));
        } else {
            add(FIGURE, x(0), baseline(), "wrong output");
        }
        y += ROW;
    }

    private double x(double rate) {
        return BARS_START + rate * pixelsPerEvent;
    }

    private int baseline() {
        return y + 13;
    }

    private void add(String shape, Object... values) {
        shapes.append(Report.text(shape, values));
    }
}
