# The waf of ns-3.35 finds a module by this file. The work is done in wscript-compat/, with paths
# that stay relative to this folder.
from waflib import Context


def forward(context):
    return Context.load_module(context.path.find_node("wscript-compat/wscript").abspath())


def options(opt):
    forward(opt).options(opt)


def configure(conf):
    forward(conf).configure(conf)


def build(bld):
    forward(bld).build(bld)
