package io.runnext.internal.diagnostics.http;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A GET request from this machine. No path or parameter of ours needs escaping, so nothing is decoded. */
record Request(String path, Map<String, String> parameters) {
    private static final int LONGEST_HEAD = 16 * 1024;
    private static final Pattern START = Pattern.compile("([A-Z]+) (/[!-~&&[^?]]*)(?:\\?([!-~]*))? HTTP/1\\.[01]");
    private static final Pattern LOOPBACK = Pattern.compile("(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d{1,5})?");

    static Request read(InputStream in) throws IOException, Refusal {
        List<String> lines = head(in).lines().toList();
        Matcher start = START.matcher(lines.getFirst());
        if (!start.matches()) throw Refusal.badRequest("this is not an HTTP/1 request");
        // A web page can make its own name resolve to loopback, but it cannot change the Host header.
        List<String> hosts = values(lines, "host");
        if (hosts.size() != 1 || !LOOPBACK.matcher(hosts.getFirst()).matches()) {
            throw new Refusal("403 Forbidden", "the Host header must be localhost, 127.0.0.1 or [::1]");
        }
        if (!List.of("none", "same-origin").containsAll(values(lines, "sec-fetch-site"))) {
            throw new Refusal("403 Forbidden", "other sites' pages may not ask");
        }
        if (!start.group(1).equals("GET")) throw new Refusal("405 Method Not Allowed", "only GET is served");
        Map<String, String> parameters = new HashMap<>();
        for (String pair :
                start.group(3) == null ? new String[0] : start.group(3).split("&", -1)) {
            String[] parts = pair.split("=", 2);
            parameters.putIfAbsent(parts[0], parts.length == 2 ? parts[1] : "");
        }
        return new Request(start.group(2), parameters);
    }

    /** A parameter that is a whole number within the bounds, both included. */
    int number(String name, int byDefault, int least, int most) throws Refusal {
        String text = parameters.get(name);
        if (text == null) return byDefault;
        int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (value >= least && value <= most) return value;
        throw Refusal.badRequest(name + " must be a whole number from " + least + " to " + most);
    }

    private static String head(InputStream in) throws IOException, Refusal {
        var head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) throw Refusal.badRequest("the request is cut short");
            if (head.length() == LONGEST_HEAD) {
                throw new Refusal("431 Request Header Fields Too Large", "the request is over 16 KiB");
            }
            head.append((char) next);
        }
        return head.toString();
    }

    private static List<String> values(List<String> lines, String header) {
        return lines.stream()
                .map(line -> line.toLowerCase(Locale.ROOT))
                .filter(line -> line.startsWith(header + ":"))
                .map(line -> line.substring(header.length() + 1).strip())
                .toList();
    }
}
