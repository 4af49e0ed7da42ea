"""Callers in JavaScript without types. `check_calls` explains the comments in each project."""


def test_names_follow_every_way_to_export_from_commonjs(check_calls):
    check_calls(
        {
            "listed.js": """
function one() {}
function hidden() {}
module.exports = { one, renamed: hidden, inline() {} };
""",
            "assigned.js": """
exports.two = function () {};
exports.three = function () { exports.two(); }; // calls two
""",
            "whole.js": "module.exports = build;\nfunction build() {}",
            "index.js": 'module.exports = require("./whole");',
            "nameless.js": "module.exports = function () {};",
            "use.js": """
const { one, inline } = require("./listed");
const assigned = require("./assigned");
const two = require("./assigned").two;
const { three } = assigned;
const make = require("./whole");
const passedOn = require(".");
const start = require("./nameless");
one(); // calls one
inline(); // calls inline
require("./listed").renamed(); // calls hidden
assigned.two(); // calls two
two(); // calls two
three(); // calls three
make(); // calls build
passedOn(); // calls build
start(); // calls module.exports
""",
        }
    )


def test_methods_follow_prototypes_and_objects(check_calls):
    check_calls(
        {
            "reply.js": """
class Log { write() {} }
function Reply() { this.log = new Log(); }
Reply.prototype.send = function () {
  this.end(); // calls Reply.end
  this.log.write(); // calls Log.write
  return this;
};
Reply.prototype.end = function () {};
module.exports = Reply;
""",
            "app.js": """
var app = exports = module.exports = {};
app.set = function () {};
app.enable = function () { this.set(); }; // calls app.set
""",
            "use.js": """
const Reply = require("./reply");
const app = require("./app");
new Reply().send().end(); // calls Reply, Reply.send, Reply.end
app.enable(); // calls app.enable
function counter() { // a literal's methods are no names of the scope around it
  return { add() { this.check(); }, check() {} }; // calls counter.check
}
function same(value) { return value; }
const kept = same(app); // calls same
kept.set(); // calls app.set
let late = null;
late = new Reply(); // calls Reply
late.end(); // calls Reply.end
function unknown(thing) { thing.end(); } // may call Reply.end
""",
        }
    )
