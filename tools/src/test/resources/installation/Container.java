import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Runs the shop from a jar, in a loader that cannot see the class path, as a plug-in host does. */
public class Container {
    public static void main(String[] arguments) throws Exception {
        URL[] jar = {Path.of(arguments[0]).toUri().toURL()};
        var loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
        loader.loadClass("shop.Main").getMethod("main", String[].class).invoke(null, (Object) arguments);
    }
}
