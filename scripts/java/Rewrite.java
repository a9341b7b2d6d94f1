import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import querqy.model.*;
import querqy.parser.WhiteSpaceQuerqyParser;
import querqy.rewrite.*;
import querqy.rewrite.commonrules.*;
import querqy.rewrite.commonrules.model.BoostInstruction.BoostMethod;
import querqy.rewrite.commonrules.select.ExpressionCriteriaSelectionStrategyFactory;
import querqy.rewrite.lookup.preprocessing.LookupPreprocessorType;

/** Given a file of rules and one of queries, prints a line of term^weight for each query. */
public class Rewrite {
  public static void main(String[] arguments) throws Exception {
    var rules = new SimpleCommonRulesRewriterFactory(
        "kgt", Files.newBufferedReader(Path.of(arguments[0])), true, BoostMethod.ADDITIVE,
        new WhiteSpaceQuerqyParserFactory(), Map.of(),
        new ExpressionCriteriaSelectionStrategyFactory(), false, LookupPreprocessorType.LOWERCASE);
    var request = (SearchEngineRequestAdapter) Proxy.newProxyInstance(
        Rewrite.class.getClassLoader(), new Class<?>[] {SearchEngineRequestAdapter.class},
        (proxy, method, values) -> switch (method.getName()) {
          case "getContext" -> new HashMap<String, Object>();
          case "getRequestParams" -> new String[0];
          case "isDebugQuery" -> false;
          case "getRewriteLoggingConfig" -> RewriteLoggingConfig.off();
          default -> Optional.empty();
        });
    for (String line : Files.readAllLines(Path.of(arguments[1]))) {
      var query = new ExpandedQuery(new WhiteSpaceQuerqyParser().parse(line));
      var rewritten = rules.createRewriter(query, request).rewrite(query, request);
      rewritten.getExpandedQuery().getUserQuery().accept(new AbstractNodeVisitor<Void>() {
        @Override
        public Void visit(Term term) {
          float weight = term instanceof BoostedTerm boosted ? boosted.getBoost() : 1;
          System.out.print(term.getValue() + "^" + weight + " ");
          return null;
        }
      });
      System.out.println();
    }
  }
}
