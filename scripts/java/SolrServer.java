import java.net.InetSocketAddress;
import java.util.EnumSet;
import javax.servlet.DispatcherType;
import org.apache.solr.servlet.CoreContainerProvider;
import org.apache.solr.servlet.SolrDispatchFilter;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;

/** Solr's own dispatch filter in Jetty, on loopback. The argument is the port. */
public class SolrServer {
  public static void main(String[] arguments) throws Exception {
    var server = new Server(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])));
    var context = new ServletContextHandler(server, "/solr");
    context.addEventListener(new CoreContainerProvider());
    context
        .addFilter(SolrDispatchFilter.class, "/*", EnumSet.of(DispatcherType.REQUEST))
        .setInitParameter("excludePatterns", "/libs/.+");
    server.start();
    server.join();
  }
}
